#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

/// Reading and writing files. Every failure is a std::runtime_error that reads "file: cause", or
/// "file:line: cause" where a line is to blame.
namespace support {

/// All the bytes of a file or a pipe.
std::string read_file(const std::filesystem::path& path);

/// Writes `text` whole or not at all: after a failure, a file that was there is unchanged.
///
/// A symbolic link stays a link and its target is replaced; a replaced file keeps its permissions.
/// A device, a pipe or an open descriptor (/dev/stdout, /dev/fd/3) is written in place.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Throws now what write_file() would throw after a long run. Creates and changes nothing.
void check_writable(const std::filesystem::path& path);

/// A file or a pipe that is read piece by piece.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  /// Appends the next piece to `text`; false at the end of the file.
  bool append_to(std::string& text);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace support
