#pragma once

#include <filesystem>

namespace support {

/// Where the learner's own files are: `work/` in the course's folder, or what WARPLOOPS_WORK names.
/// The path is absolute. The folder may not exist yet.
std::filesystem::path work_folder();

}  // namespace support
