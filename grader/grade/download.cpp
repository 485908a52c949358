#include "grader/grade/download.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <utility>

#include "grader/grade/archive.hpp"
#include "grader/grade/text.hpp"
#include "support/text_file.hpp"

namespace grading {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t megabyte = 1 << 20;
constexpr std::size_t longest_path = 1000;

/// What one uploaded archive, with those inside it, may still unpack to.
struct Allowance {
  std::int64_t bytes = 64 * megabyte;
  std::int64_t files = 10'000;
  int depth = 3;
};

bool has_ending(const std::string& name, std::initializer_list<std::string_view> endings) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(endings, [&](auto ending) { return lower.ends_with(ending); });
}

/// The path up to the first part that is clutter, or nothing.
std::string clutter_in(const fs::path& path) {
  fs::path so_far;
  for (const fs::path& part : path) {
    so_far /= part;
    const std::string name = part;
    if (name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini" || name[0] == '.') {
      return so_far;
    }
  }
  return "";
}

/// `name` below `folder`, whatever it says of roots and parents.
std::string joined(std::string folder, const std::string& name) {
  for (const fs::path& part : fs::path(name.substr(0, longest_path)).relative_path()) {
    if (part.empty() || part == "." || part == "..") continue;
    folder += (folder.empty() ? "" : "/") + part.string();
  }
  return folder;
}

Archive new_reader() {
  use_utf8_names();
  Archive reader(archive_read_new(), archive_free);
  archive_read_support_format_zip(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_filter_gzip(reader.get());
  return reader;
}

[[noreturn]] void fail(const Archive& reader) {
  const char* cause = archive_error_string(reader.get());
  throw std::runtime_error(std::string("cannot be unpacked: ") + (cause ? cause : "damaged"));
}

/// Reads the current entry, and stops soon after `most` bytes.
std::string read_entry(const Archive& reader, std::int64_t most) {
  std::string bytes;
  char piece[16384];
  while (std::ssize(bytes) <= most) {
    const la_ssize_t size = archive_read_data(reader.get(), piece, sizeof piece);
    if (size < 0) fail(reader);
    if (size == 0) break;
    bytes.append(piece, size);
  }
  return bytes;
}

class Collector {
 public:
  void add_folder(const fs::path& folder, const std::string& path, const fs::path& skipped) {
    if (!path.empty() && fs::is_empty(folder)) add_problem(path + "/", "an empty folder");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = joined(path, entry.path().filename());
      std::error_code unknown;
      if (fs::equivalent(entry, skipped, unknown) || note_clutter(name)) continue;
      try {
        if (fs::is_directory(entry.symlink_status())) {
          add_folder(entry, name, skipped);
        } else {
          add_file(name, fs::is_regular_file(entry.symlink_status()), nullptr,
                   [&](std::int64_t most) {
                     if (std::cmp_greater(entry.file_size(), most)) throw too_large(most);
                     return support::read_file(entry);
                   });
        }
      } catch (const fs::filesystem_error& error) {
        add_problem(name + "/", error.code().message());
      }
    }
  }

  /// Adds what is in an open archive. The download itself has no allowance; each upload in it has.
  void add_archive(const Archive& reader, const std::string& path, Allowance* allowance) {
    archive_entry* entry = nullptr;
    for (int status; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
      if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) fail(reader);
      // A tar file is inflated even where it is skipped, so its entries count whether read or not.
      if (allowance != nullptr &&
          (--allowance->files < 0 || archive_entry_size(entry) > allowance->bytes)) {
        throw std::runtime_error("unpacks to over 64 MB or 10,000 files; the rest was not read");
      }
      if (allowance != nullptr)
        allowance->bytes -= std::max<la_int64_t>(archive_entry_size(entry), 0);
      const char* own_name = archive_entry_pathname(entry);
      const std::string name = joined(path, own_name != nullptr ? own_name : "unreadable name");
      if (archive_entry_filetype(entry) == AE_IFDIR || note_clutter(name)) continue;
      add_file(name, archive_entry_filetype(entry) == AE_IFREG, allowance, [&](std::int64_t most) {
        std::string bytes = read_entry(reader, most);
        if (allowance != nullptr) {  // The size in the header may be a lie.
          allowance->bytes -=
              std::max<std::int64_t>(std::ssize(bytes) - archive_entry_size(entry), 0);
        }
        if (std::ssize(bytes) > most) throw too_large(most);
        return bytes;
      });
    }
  }

  std::vector<File> take_files() {
    std::ranges::stable_sort(files_, {}, &File::path);
    const auto repeats = std::ranges::unique(files_, [](const File& a, const File& b) {
      return a.path == b.path && a.problem == clutter;
    });
    files_.erase(repeats.begin(), repeats.end());
    return std::move(files_);
  }

 private:
  static std::runtime_error too_large(std::int64_t most) {
    return std::runtime_error("larger than " + std::to_string(most / megabyte) + " MB");
  }

  void add_problem(const std::string& path, std::string_view problem) {
    files_.push_back({.path = path, .problem = std::string(problem)});
  }

  bool note_clutter(const std::string& path) {
    const std::string found = clutter_in(path);
    if (!found.empty()) add_problem(found, clutter);
    return !found.empty();
  }

  /// `read` gives the file's bytes, or throws if there are more than it is told.
  void add_file(const std::string& path, bool is_plain, Allowance* allowance,
                const std::function<std::string(std::int64_t)>& read) {
    try {
      if (!is_plain) {
        add_problem(path, "a link or a special file, which is never followed");
      } else if (is_archive(path)) {
        add_upload(path, read(Allowance{}.bytes), allowance);
      } else if (has_ending(path, {".cu", ".cu.txt"})) {
        files_.push_back({.path = path, .text = without_utf16(read(megabyte))});
      } else if (path.ends_with(gradescope_names)) {
        files_.push_back({path, read(256 * megabyte), "not a .cu file"});
      } else {
        add_problem(path, "not a .cu file");
      }
    } catch (const std::runtime_error& error) {
      add_problem(path, error.what());
    }
  }

  void add_upload(const std::string& path, const std::string& bytes, Allowance* outer) {
    Allowance own;
    Allowance& allowance = outer != nullptr ? *outer : own;
    if (allowance.depth == 0) throw std::runtime_error("an archive inside too many others");
    const Archive reader = new_reader();
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) < 0) fail(reader);
    const std::size_t before = files_.size();
    --allowance.depth;
    try {
      add_archive(reader, path, &allowance);
    } catch (const std::runtime_error& error) {
      add_problem(path, error.what());
    }
    ++allowance.depth;
    if (files_.size() == before) add_problem(path, "an empty archive");
  }

  std::vector<File> files_;
};

}  // namespace

bool is_archive(const std::string& name) {
  return has_ending(name, {".zip", ".tar", ".tar.gz", ".tgz"});
}

std::vector<File> read_download(const fs::path& download, const fs::path& skipped) {
  Collector collector;
  if (is_directory(download)) {
    collector.add_folder(download, "", skipped);
    return collector.take_files();
  }
  if (!exists(download) || !is_archive(download)) {
    throw std::runtime_error(download.string() + ": there is no such folder or archive");
  }
  try {
    const Archive reader = new_reader();
    if (archive_read_open_filename(reader.get(), download.c_str(), 1 << 16) < 0) fail(reader);
    collector.add_archive(reader, "", nullptr);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(download.string() + ": " + error.what());
  }
  return collector.take_files();
}

}  // namespace grading
