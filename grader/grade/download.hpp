#pragma once

/// \file
/// Reads a bulk download into memory. Nothing is unpacked to disk and no link is followed, so no
/// name in it can lead anywhere else.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace grading {

/// A file of the download, or an empty folder.
struct File {
  std::string path;       ///< From the top of the download. An archive counts as a folder.
  std::string text{};     ///< Of a CUDA source or of Gradescope's list of names.
  std::string problem{};  ///< Why it cannot be marked, or nothing.
};

constexpr std::string_view gradescope_names = "submission_metadata.yml";

/// The problem of what an operating system or git left among a student's files.
constexpr std::string_view clutter = "not a student's file";

/// Whether a file with this name is opened like a folder.
bool is_archive(const std::string& name);

/// Every file in a folder or an archive, sorted by path, but for those in `skipped`.
std::vector<File> read_download(const std::filesystem::path& download,
                                const std::filesystem::path& skipped = {});

}  // namespace grading
