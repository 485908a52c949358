#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

#include "support/text_file.hpp"

namespace support {
namespace {

/// The running children, and 0 in free places. A signal handler may neither lock nor allocate.
std::array<std::atomic<pid_t>, 256> running;

void replace_running(pid_t from, pid_t to) {
  for (std::atomic<pid_t>& place : running) {
    if (pid_t expected = from; place.compare_exchange_strong(expected, to)) return;
  }
}

std::atomic<pid_t> passer = 0;

void pass_on(int signal) {
  bool passed = false;
  if (getpid() == passer) {  // A child has this handler too, until its `exec`.
    for (const pid_t child : running) passed |= child != 0 && kill(child, signal) == 0;
  }
  if (passed) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// `changes`, and those of our variables that they do not name.
Words environment_with(const Words& changes) {
  Words all = changes;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto replaces = [ours = std::string_view(*variable)](const std::string& change) {
      return ours.starts_with(change.substr(0, change.find('=') + 1));
    };
    if (std::ranges::none_of(changes, replaces)) all.emplace_back(*variable);
  }
  return all;
}

}  // namespace

std::vector<char*> c_strings(const Words& words) {
  std::vector<char*> strings;
  for (const std::string& word : words) strings.push_back(const_cast<char*>(word.c_str()));
  strings.push_back(nullptr);
  return strings;
}

Child::Child(const Command& command) {
  const std::string output =
      command.output == Output::captured ? captured_.emplace().write("output", "") : "";
  // Made before the fork: after it, another thread's lock on the heap might never be released.
  const std::vector<char*> arguments = c_strings(command.words);
  const Words environment = environment_with(command.environment);
  const std::vector<char*> variables = c_strings(environment);
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), command.words[0]);
  if (id_ > 0) {
    replace_running(0, id_);
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (captured_) {
    dup2(open(output.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
  }
  if (command.inherited >= 0) fcntl(command.inherited, F_SETFD, 0);
  execvpe(arguments[0], arguments.data(), variables.data());
  std::perror(arguments[0]);
  _exit(127);
}

Outcome Child::wait() {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  replace_running(id_, 0);
  std::string output = captured_ ? read_file(captured_->path() / "output") : "";
  if (WIFEXITED(status)) {
    const int code = WEXITSTATUS(status);
    return {code, fmt::format("exited with status {}", code), std::move(output)};
  }
  const int signal = WTERMSIG(status);
  return {128 + signal, fmt::format("was killed ({})", strsignal(signal)), std::move(output)};
}

Outcome run(const Command& command) { return Child(command).wait(); }

void pass_signals_to_children() {
  passer = getpid();
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) std::signal(signal, pass_on);
}

}  // namespace support
