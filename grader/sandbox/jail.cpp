#include "grader/sandbox/jail.hpp"

#include <fcntl.h>
#include <grp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

#include "grader/sandbox/system.hpp"

namespace sandbox {
namespace {

namespace fs = std::filesystem;

// Below 65,536, which is all that a rootless container has.
constexpr uid_t first_user = 61000;
constexpr uid_t user_count = 4000;

constexpr auto open_to_all = static_cast<fs::perms>(0755);

void make_folder(const fs::path& folder) {
  if (fs::create_directory(folder)) fs::permissions(folder, open_to_all);
}

/// Puts one folder, link or file into the jail. `path` has no symbolic link before its last part.
void mirror_entry(const fs::path& jail, const fs::path& path) {
  const fs::path inside = jail / path.relative_path();
  if (fs::exists(fs::symlink_status(inside))) return;
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_directory(status)) make_folder(inside);
  if (fs::is_symlink(status)) fs::copy_symlink(path, inside);
  if (!fs::is_regular_file(status)) return;

  // A hard link costs nothing but shares the file's mode, so the mode must suit a stranger already.
  const auto mode = static_cast<unsigned>(status.permissions());
  const bool suits_others = (mode & 07) == ((mode >> 6) & 05);
  if (suits_others && link(path.c_str(), inside.c_str()) == 0) return;
  fs::copy_file(path, inside);
  fs::permissions(inside, open_to_all);
}

/// Mirrors every folder and link on the way to an existing `path`; returns where it leads.
fs::path mirror_route(const fs::path& jail, const fs::path& path) {
  fs::path here = "/";
  for (const fs::path& part : path.relative_path()) {
    if (part == "..") {
      here = here.parent_path();
    } else if (part != "." && !part.empty()) {
      here /= part;
      mirror_entry(jail, here);
      if (is_symlink(here)) here = mirror_route(jail, here.parent_path() / read_symlink(here));
    }
  }
  return here;
}

}  // namespace

std::string why_no_jail() {
  if (geteuid() != 0) return "only root can run code as another user";
  const pid_t child = must(fork(), "start a process");
  if (child == 0) {
    try {
      enter_jail("/", first_user);
    } catch (const std::system_error& error) {
      _exit(error.code().value());
    }
    _exit(0);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status == 0) return "";
  return std::string("root may not use chroot or change its user here: ") +
         (WIFEXITED(status) ? std::strerror(WEXITSTATUS(status)) : strsignal(WTERMSIG(status)));
}

void build_jail(const fs::path& jail, const std::vector<fs::path>& readable) {
  make_folder(jail);
  mirror_route(jail, jail.parent_path());
  fs::create_directory_symlink("/", jail / jail.relative_path());
  for (const fs::path& path : readable) {
    if (!exists(path)) continue;
    const fs::path real = mirror_route(jail, path);
    if (!is_directory(real)) continue;
    for (const auto& entry : fs::recursive_directory_iterator(real)) mirror_entry(jail, entry);
  }
}

uid_t reserve_user(const fs::path& jail) {
  // User n is taken while byte n of this file is locked, and a lock ends with its process.
  const fs::path register_file = jail.parent_path() / "users";
  const int users = must(open(register_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                         "open " + register_file.string());
  for (uid_t n = 0; n < user_count; ++n) {
    if (lseek(users, n, SEEK_SET) >= 0 && lockf(users, F_TLOCK, 1) == 0) return first_user + n;
  }
  throw std::runtime_error("cannot reserve a user for the jail");
}

void give_folder(const fs::path& folder, uid_t user) {
  must(lchown(folder.c_str(), user, user), "change the owner of " + folder.string());
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    must(lchown(path.c_str(), user, user), "change the owner of " + path.string());
  }
}

void enter_jail(const fs::path& jail, uid_t user) {
  must(chroot(jail.c_str()), "enter the jail");
  must(chdir("/"), "enter the jail");
  must(setgroups(0, nullptr), "leave root's groups");
  must(setresgid(user, user, user), "change group");
  must(setresuid(user, user, user), "change user");
}

}  // namespace sandbox
