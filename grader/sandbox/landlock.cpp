#include "grader/sandbox/landlock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>

#include "grader/sandbox/system.hpp"

namespace sandbox {
namespace {

// Landlock has no wrapper in glibc, and conda's kernel headers are older than <linux/landlock.h>.
// These numbers are the same on x86-64 and Arm.
constexpr long create_ruleset = 444;
constexpr long add_rule = 445;
constexpr long restrict_self = 446;
constexpr int ask_for_version = 1;
constexpr int rule_path_beneath = 1;

constexpr std::uint64_t execute = 1 << 0;
constexpr std::uint64_t write_file = 1 << 1;
constexpr std::uint64_t read_file = 1 << 2;
constexpr std::uint64_t read_folder = 1 << 3;
// All that the first version can deny. What later ones added, the system call filter denies.
constexpr std::uint64_t every_right = (1 << 13) - 1;

struct [[gnu::packed]] PathBeneath {
  std::uint64_t rights;
  std::int32_t descriptor;
};

void allow(long ruleset, const std::filesystem::path& path, std::uint64_t rights) {
  const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (descriptor < 0) return;  // What is not there needs no rule.
  if (!is_directory(path)) rights &= execute | write_file | read_file;
  const PathBeneath rule{rights, descriptor};
  must(syscall(add_rule, ruleset, rule_path_beneath, &rule, 0), "allow " + path.string());
  close(descriptor);
}

}  // namespace

int landlock_version() {
  return static_cast<int>(syscall(create_ruleset, nullptr, 0, ask_for_version));
}

void enter_landlock(const std::vector<std::filesystem::path>& readable,
                    const std::filesystem::path& folder) {
  constexpr std::uint64_t reading = execute | read_file | read_folder;
  const long ruleset =
      must(syscall(create_ruleset, &every_right, sizeof every_right, 0), "use Landlock");
  for (const auto& path : readable) allow(ruleset, path, reading);
  // A compiler that is a wrapper script needs more of these than it can tell us.
  for (const char* path : {"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64"}) {
    allow(ruleset, path, reading);
  }
  allow(ruleset, "/dev/null", read_file | write_file);
  allow(ruleset, folder, every_right);
  must(syscall(restrict_self, ruleset, 0), "use Landlock");
  close(static_cast<int>(ruleset));
}

}  // namespace sandbox
