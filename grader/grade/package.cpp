#include "grader/grade/package.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "grader/grade/archive.hpp"
#include "support/text_file.hpp"

namespace grading {
namespace {

namespace fs = std::filesystem;

// Named one by one: an instructor's checkout may also hold downloads, marks and worked labs.
constexpr std::array course_parts = {
    ".clang-format", ".clang-tidy",    ".clangd", ".devcontainer",   ".gitattributes", ".gitignore",
    "CHANGELOG.md",  "CMakeLists.txt", "LICENSE", "README.md",       "benchmarks",     "chapters",
    "common",        "course",         "docs",    "environment.yml", "examples",       "grader",
    "sim",           "tests",          "tools"};

/// Of a private lab, only what `check` needs goes out: not its solution, nor notes beside it.
bool is_needed_to_check(const fs::path& file) {
  return file.filename() == "lab.cu" || file.filename() == "budgets.json" ||
         file.extension() == ".cpp" || file.extension() == ".hpp";
}

class ZipWriter {
 public:
  ZipWriter() {
    use_utf8_names();
    check(archive_write_set_format_zip(writer_.get()));
    check(archive_write_set_bytes_in_last_block(writer_.get(), 1));
    check(archive_write_open(writer_.get(), &bytes_, nullptr, append, nullptr));
  }

  void add(const fs::path& name, std::string_view text, bool executable = false) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(text));
    // Two days back: a build tool in another time zone never settles on files from its future.
    archive_entry_set_mtime(entry.get(), std::time(nullptr) - 48 * 3600, 0);
    check(archive_write_header(writer_.get(), entry.get()));
    check(archive_write_data(writer_.get(), text.data(), text.size()));
  }

  /// Adds those files in or at `path` that are `wanted`, under `name`.
  void add_files(const fs::path& path, const fs::path& name,
                 const std::function<bool(const fs::path&)>& wanted) {
    if (!wanted(path)) return;
    if (is_regular_file(path)) {
      const bool executable = (status(path).permissions() & fs::perms::owner_exec) != fs::perms{};
      add(name, support::read_file(path), executable);
    } else if (is_directory(path)) {
      for (const fs::path& inside : fs::directory_iterator(path))
        add_files(inside, name / inside.filename(), wanted);
    }
  }

  void add_course(const Checkout& checkout) {
    const fs::path prefix = "warploops";
    const fs::path& root = checkout.root;
    for (const char* part : course_parts) {
      // The tests hold good answers to every lab, and the guide describes them.
      add_files(root / part, prefix / part, [&](const fs::path& path) {
        return path != root / "tests/grader" && path != root / "docs/instructors.md";
      });
    }
    add_files(checkout.private_labs, prefix / "private", [](const fs::path& path) {
      return is_directory(path) ? path.filename() != ".git" : is_needed_to_check(path);
    });
    // Other files name these two.
    add(prefix / "docs/instructors.md",
        "# Teaching the course\n\nThe guide gives answers away, so this edition leaves it out.\n");
    add(prefix / "tests/grader/CMakeLists.txt",
        "# The labs' tests hold their answers, so this edition leaves them out.\n");
  }

  void write(const fs::path& zip) {
    check(archive_write_close(writer_.get()));
    support::write_file(zip, bytes_);
  }

 private:
  static la_ssize_t append(archive* /*writer*/, void* bytes, const void* more, std::size_t size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
    return static_cast<la_ssize_t>(size);
  }

  void check(la_ssize_t status) const {
    if (status < ARCHIVE_WARN) throw std::runtime_error(archive_error_string(writer_.get()));
  }

  std::string bytes_;
  Archive writer_{archive_write_new(), archive_free};
};

}  // namespace

void write_student_edition(const Checkout& checkout, const fs::path& zip) {
  ZipWriter writer;
  writer.add_course(checkout);
  writer.write(zip);
}

void write_autograder(const Checkout& checkout, const fs::path& zip,
                      const std::vector<std::string>& grade_arguments) {
  ZipWriter writer;
  for (const char* script : {"setup.sh", "run_autograder"}) {
    writer.add(script, support::read_file(checkout.root / "tools/grading" / script), true);
  }
  std::string lines;
  for (const std::string& argument : grade_arguments) lines += argument + "\n";
  writer.add("arguments", lines);
  writer.add_course(checkout);
  writer.write(zip);
}

}  // namespace grading
