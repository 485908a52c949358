#include "grader/grade/workers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>
#include <utility>
#include <vector>

#include "grader/sandbox/system.hpp"

namespace grading {
namespace {

using sandbox::must;

/// Far beyond any mark: only for a fault that keeps the simulator itself from ending.
constexpr unsigned longest_job_seconds = 1800;

class Worker {
 public:
  Worker(std::size_t index, const std::function<std::string(std::size_t)>& job) : index_(index) {
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "make a pipe");
    process_ = must(fork(), "start a process");
    if (process_ == 0) work(ends[1], job);
    close(ends[1]);
    descriptor_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(descriptor_);
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }

  std::size_t index() const { return index_; }
  int descriptor() const { return descriptor_; }

  /// Takes what the child has written; false once it has ended.
  bool listen() { return sandbox::read_some(descriptor_, text_); }

  JobResult result() {
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    if (WIFSIGNALED(status)) return {false, strsignal(WTERMSIG(status))};
    return {status == 0, text_};
  }

 private:
  [[noreturn]] void work(int reply, const std::function<std::string(std::size_t)>& job) const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(longest_job_seconds);
    try {
      _exit(dprintf(reply, "%s", job(index_).c_str()) < 0 ? 1 : 0);
    } catch (const std::exception& error) {
      dprintf(reply, "%s", error.what());
    }
    _exit(1);
  }

  std::size_t index_;
  pid_t process_;
  int descriptor_;
  std::string text_;
};

}  // namespace

HeldSignals::HeldSignals() {
  sigset_t held;
  sigemptyset(&held);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction now{};
    sigaction(number, nullptr, &now);
    if (now.sa_handler != SIG_IGN) sigaddset(&held, number);  // Under nohup, SIGHUP is not held.
  }
  sigprocmask(SIG_BLOCK, &held, &before_);
  descriptor_ = must(signalfd(-1, &held, SFD_CLOEXEC), "watch for signals");
}

HeldSignals::~HeldSignals() {
  // Once we are leaving anyway, a second Ctrl-C has nothing to add.
  pollfd waiting{descriptor_, POLLIN, 0};
  for (std::string taken; std::uncaught_exceptions() > 0 && poll(&waiting, 1, 0) > 0;)
    sandbox::read_some(descriptor_, taken);
  close(descriptor_);
  sigprocmask(SIG_SETMASK, &before_, nullptr);
}

void run_jobs(std::size_t count, std::size_t at_once,
              const std::function<std::string(std::size_t)>& job,
              const std::function<void(std::size_t, const JobResult&)>& finished) {
  const HeldSignals signals;
  std::list<Worker> workers;
  for (std::size_t next = 0; next < count || !workers.empty();) {
    while (next < count && workers.size() < at_once) workers.emplace_back(next++, job);

    std::vector<pollfd> sources;
    for (const Worker& worker : workers) sources.push_back({worker.descriptor(), POLLIN, 0});
    sources.push_back({signals.descriptor(), POLLIN, 0});
    poll(sources.data(), sources.size(), -1);
    if (std::string taken; sources.back().revents != 0) {
      sandbox::read_some(signals.descriptor(), taken);
      throw Interrupted();
    }

    auto source = sources.begin();
    for (auto worker = workers.begin(); worker != workers.end(); ++source) {
      if (source->revents == 0 || worker->listen()) {
        ++worker;
        continue;
      }
      finished(worker->index(), worker->result());
      worker = workers.erase(worker);
    }
  }
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace grading
