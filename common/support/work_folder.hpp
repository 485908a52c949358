#pragma once

#include <filesystem>
#include <string_view>

namespace support {

/// Where the learner's own files are: `work/` in the course's folder, or what WARPLOOPS_WORK names.
/// The path is absolute. The folder may not exist yet.
std::filesystem::path work_folder();

/// Makes a file of the learner's, and the folders above it, unless something has that name already.
/// Returns whether it did.
bool start_work(const std::filesystem::path& file, std::string_view text);

}  // namespace support
