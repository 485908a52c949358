// Runs a command as if on one of the machines that grading must cope with. Only this process and
// its children are affected. No setting has namespaces or mounts.
//
//   in_setting user COMMAND...       an ordinary user: root becomes nobody
//   in_setting container COMMAND...  root with Docker's default capabilities, without Landlock
//   in_setting neither COMMAND...    no Landlock, and no chroot
//
// Exits with 77 if this machine cannot imitate the setting.

#include <grp.h>
#include <linux/capability.h>
#include <seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "grader/sandbox/jail.hpp"
#include "grader/sandbox/landlock.hpp"
#include "grader/sandbox/system.hpp"

namespace {

void remove_system_calls(std::string_view setting) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  const auto deny = [&](const char* call, int error) {
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), seccomp_syscall_resolve_name(call), 0);
  };
  for (const char* call : {"unshare", "setns", "mount", "pivot_root"}) deny(call, EPERM);
  if (setting != "user") deny("landlock_create_ruleset", ENOSYS);
  if (setting == "neither") deny("chroot", EPERM);
  sandbox::must(seccomp_load(filter), "remove system calls");
  seccomp_release(filter);
}

void keep_dockers_capabilities() {
  constexpr unsigned docker_default = 0xa80425fb;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  syscall(SYS_capget, &header, sets.data());
  const unsigned kept = sets[0].permitted & docker_default;
  sets = {{{kept, kept, 0}, {}}};
  sandbox::must(syscall(SYS_capset, &header, sets.data()), "drop capabilities");
}

bool all_can_reach(const std::filesystem::path& file) {
  const auto mode = status(file).permissions();
  if ((mode & std::filesystem::perms::others_exec) == std::filesystem::perms::none) return false;
  return file == file.parent_path() || all_can_reach(file.parent_path());
}

/// Under /root the course is out of any other user's reach, and Landlock is then tested as root.
void become_nobody(const char* program) {
  for (const char* file : {program, WARPLOOPS_NVCC, WARPLOOPS_HOST_COMPILER, WARPLOOPS_MISBEHAVE}) {
    if (all_can_reach(file)) continue;
    std::printf("Staying root: no other user can reach %s\n", file);
    std::fflush(stdout);
    return;
  }
  constexpr uid_t nobody = 65534;
  sandbox::must(setgroups(0, nullptr), "leave root's groups");
  sandbox::must(setgid(nobody), "become nobody");
  sandbox::must(setuid(nobody), "become nobody");
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (argc < 3) return 2;
  const std::string_view setting = argv[1];
  if (setting == "user") {
    if (sandbox::landlock_version() < 0) return skipped;
    if (geteuid() == 0) become_nobody(argv[2]);
  } else if (setting == "container") {
    if (!sandbox::why_no_jail().empty()) return skipped;
    keep_dockers_capabilities();
  }
  remove_system_calls(setting);
  execv(argv[2], argv + 2);
  std::perror(argv[2]);
  return 1;
}
