#include "grader/sandbox/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <stdexcept>

#include "grader/sandbox/system.hpp"

namespace sandbox {
namespace {

struct Pipe {
  Pipe() { must(pipe2(ends.data(), O_CLOEXEC), "make a pipe"); }
  int reading() const { return ends[0]; }
  int writing() const { return ends[1]; }
  std::array<int, 2> ends{};
};

/// Makes `wanted[n]` descriptor n, and closes the rest. `complaints` comes last, until the exec.
void renumber(std::vector<int> wanted, int& complaints) {
  wanted.push_back(complaints);
  const int count = static_cast<int>(wanted.size());
  // First out of the way, since a descriptor's new number may be another's old one.
  for (int& descriptor : wanted) {
    descriptor = must(fcntl(descriptor, F_DUPFD, count), "pass a descriptor");
  }
  for (int n = 0; n < count; ++n) wanted[n] = must(dup2(wanted[n], n), "pass a descriptor");
  complaints = wanted.back();
  fcntl(complaints, F_SETFD, FD_CLOEXEC);
  close_all_but(wanted);
}

[[noreturn]] void run_child(const Command& command, int output, int complaints,
                            const std::function<void()>& become_command) {
  try {
    must(setsid(), "start a session");
    // If the whole machine runs short of memory, this is the process to kill, not the grader.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    std::vector<int> wanted{must(open("/dev/null", O_RDONLY), "open /dev/null"), output, output};
    wanted.insert(wanted.end(), command.descriptors.begin(), command.descriptors.end());
    renumber(wanted, complaints);
    become_command();
  } catch (const std::exception& error) {
    dprintf(complaints, "%s", error.what());
  }
  _exit(1);
}

/// Leaves the child unreaped, so that the id of its process group cannot go to a stranger.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == child;
}

/// Collects output until there is a reason to end the command, and returns that reason.
Ending watch(pid_t child, const Limits& limits, std::array<pollfd, 3> sources, std::string& text) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(limits.wall_seconds);
  auto& [output, line, signals] = sources;
  while (!has_ended(child)) {
    const std::chrono::duration<double, std::milli> left = deadline - Clock::now();
    if (left.count() <= 0) return Ending::out_of_time;
    poll(sources.data(), sources.size(), static_cast<int>(std::min(left.count() + 1, 1e6)));
    if (output.revents != 0 && !read_some(output.fd, text)) output.fd = -1;
    if (text.size() > limits.output_bytes) return Ending::too_much_output;
    if (line.revents != 0 && !has_ended(child)) return Ending::stopped;
    std::string ignored;
    if (signals.revents != 0) read_some(signals.fd, ignored);
  }
  return Ending::exited;
}

double seconds(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

void close_all_but(const std::vector<int>& kept) {
  std::vector<int> open;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : open) {
    if (std::ranges::count(kept, descriptor) == 0) close(descriptor);
  }
}

Result keep(const Command& command, int line, const std::function<void()>& become_command) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // The command's orphans become ours, to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  const int signals = must(signalfd(-1, &child_ended, SFD_CLOEXEC), "wait for a process");

  const Pipe output;
  const Pipe complaints;
  const pid_t child = must(fork(), "start a process");
  if (child == 0) run_child(command, output.writing(), complaints.writing(), become_command);
  close(output.writing());
  close(complaints.writing());
  for (const int descriptor : command.descriptors) close(descriptor);
  if (const std::string complaint = read_to_end(complaints.reading()); !complaint.empty()) {
    waitpid(child, nullptr, 0);
    throw std::runtime_error(complaint);
  }

  const Limits& limits = command.limits;
  Result result;
  result.ending = watch(child, limits,
                        {{{output.reading(), POLLIN, 0}, {line, POLLIN, 0}, {signals, POLLIN, 0}}},
                        result.output);
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  while (waitpid(-child, nullptr, 0) > 0) {
  }

  fcntl(output.reading(), F_SETFL, O_NONBLOCK);
  result.output += read_to_end(output.reading());
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  result.cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
  result.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);

  if (result.output.size() > limits.output_bytes) {
    result.output.resize(limits.output_bytes);
    result.ending = Ending::too_much_output;
  } else if (result.ending == Ending::exited && status != 0) {
    if (WIFSIGNALED(status)) {
      // The limit only makes allocations fail, so a crash that came of it shows by its traces.
      const bool full = usage.ru_maxrss * 1024.0 > 0.8 * limits.memory_bytes ||
                        result.output.find("std::bad_alloc") != std::string::npos;
      result.ending = full ? Ending::out_of_memory : Ending::signalled;
    }
    // When one of nvcc's own children runs out of time, nvcc merely fails. The kernel's two
    // accounts of processor time differ a little.
    const bool spent = result.cpu_seconds > 0.9 * limits.cpu_seconds;
    if (spent || (WIFSIGNALED(status) && result.code == SIGXCPU)) {
      result.ending = Ending::out_of_time;
    }
  }
  return result;
}

}  // namespace sandbox
