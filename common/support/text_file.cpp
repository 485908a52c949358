#include "support/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

namespace support {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("{}: cannot {}", path.string(), action));
}

/// What a path stands for, once its symbolic links have been followed.
struct Destination {
  fs::path file;
  fs::file_status status;
  std::optional<int> descriptor;  ///< Set if it is one of this process's open files.

  bool in_place() const { return descriptor || fs::is_other(status); }
  fs::path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }
};

Destination follow_links(const fs::path& path) {
  constexpr int most_links = 40;  // Linux's own limit.
  std::error_code error;
  Destination to{path, fs::status(path, error), std::nullopt};
  if (!fs::status_known(to.status)) fail(path, "write", error.value());
  for (int links = 0; fs::is_symlink(to.file, error); ++links) {
    if (links == most_links) fail(path, "write", ELOOP);
    // With `> log`, /dev/stdout leads on to the log, and replacing that would lose what it holds.
    if (fs::equivalent(to.folder(), "/proc/self/fd", error)) {
      to.descriptor = std::stoi(to.file.filename());
      break;
    }
    to.file = to.folder() / fs::read_symlink(to.file);
  }
  return to;
}

Destination writable_destination(const fs::path& path) {
  if (path.empty()) fail("\"\"", "write", ENOENT);
  const Destination to = follow_links(path);
  if (fs::is_directory(to.status)) fail(path, "write", EISDIR);
  if (to.descriptor) {
    if ((fcntl(*to.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) fail(path, "write", EBADF);
    return to;
  }
  if (fs::exists(to.status) && access(to.file.c_str(), W_OK) != 0) fail(path, "write");
  if (!to.in_place() && access((to.folder() / ".").c_str(), W_OK) != 0) {
    fail(path, "write in its folder");
  }
  return to;
}

/// Returns 0 or an errno value, which is that of the failed open if `file` is null.
int write_and_close(std::FILE* file, std::string_view text) {
  if (file == nullptr) return errno;
  const bool whole = text.empty() || std::fwrite(text.data(), text.size(), 1, file) == 1;
  const int error = whole ? 0 : errno;
  return std::fclose(file) == 0 ? error : errno;
}

int write_in_place(const Destination& to, std::string_view text) {
  std::fflush(stdout);  // What was printed earlier comes out earlier.
  return write_and_close(
      to.descriptor ? fdopen(dup(*to.descriptor), "w") : std::fopen(to.file.c_str(), "w"), text);
}

int write_then_rename(const Destination& to, std::string_view text) {
  const fs::path draft =
      to.folder() / fmt::format(".{}-{:x}.tmp", getpid(), std::random_device()());
  std::FILE* file = std::fopen(draft.c_str(), "wx");
  if (file == nullptr) return errno;
  std::error_code ignored;  // Some file systems have no permissions.
  if (fs::exists(to.status)) fs::permissions(draft, to.status.permissions(), ignored);
  int error = write_and_close(file, text);
  if (error == 0 && std::rename(draft.c_str(), to.file.c_str()) != 0) error = errno;
  if (error != 0) fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::string read_file(const fs::path& path) {
  InputFile file(path);
  std::string text;
  while (file.append_to(text)) {
  }
  return text;
}

void write_file(const fs::path& path, std::string_view text) {
  const Destination to = writable_destination(path);
  const int error = to.in_place() ? write_in_place(to, text) : write_then_rename(to, text);
  if (error != 0) fail(path, "write", error);
}

void check_writable(const fs::path& path) { writable_destination(path); }

InputFile::InputFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "re"), std::fclose) {
  if (!file_) fail(path_, "read");
}

bool InputFile::append_to(std::string& text) {
  constexpr std::size_t piece = 1 << 16;
  const std::size_t before = text.size();
  text.resize(before + piece);
  text.resize(before + std::fread(text.data() + before, 1, piece, file_.get()));
  if (std::ferror(file_.get()) != 0) fail(path_, "read");
  return text.size() > before;
}

}  // namespace support
