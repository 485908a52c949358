#include "sim/command/child.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace sim::command {
namespace {

volatile std::sig_atomic_t running = 0;

void pass_on(int signal) {
  if (running != 0) kill(running, signal);
}

void on_ending_signals(void (*handler)(int)) {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) std::signal(signal, handler);
}

}  // namespace

Child::Child(std::vector<std::string> words) : id_(fork()) {
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), words[0]);
  if (id_ > 0) {
    running = id_;
    on_ending_signals(pass_on);
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  std::perror(arguments[0]);
  _exit(127);
}

Outcome Child::wait() const {
  int status = 0;
  waitpid(id_, &status, 0);
  running = 0;
  on_ending_signals(SIG_DFL);
  if (WIFEXITED(status)) {
    return {WEXITSTATUS(status), fmt::format("exited with status {}", WEXITSTATUS(status))};
  }
  return {128 + WTERMSIG(status), fmt::format("was killed ({})", strsignal(WTERMSIG(status)))};
}

}  // namespace sim::command
