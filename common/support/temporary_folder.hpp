#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string_view>

namespace support {

/// A private folder, removed with all that is in it when its maker's process drops it. A forked
/// child that drops its copy leaves the folder alone.
class TemporaryFolder {
 public:
  /// A new folder in TMPDIR.
  TemporaryFolder() : TemporaryFolder(std::filesystem::temp_directory_path()) {}
  /// A new folder in `parent`.
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute, and without symbolic links.
  const std::filesystem::path& path() const { return path_; }

  /// Makes the file `name`, and the folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
  pid_t maker_;
};

}  // namespace support
