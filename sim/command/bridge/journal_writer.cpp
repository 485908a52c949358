// Part of the simulator's shared library: it tells `course sim` what the program does.

#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "sim/command/journal.hpp"
#include "sim/runtime/session.hpp"

namespace sim::command {
namespace {

class JournalWriter final : Observer {
 public:
  explicit JournalWriter(int descriptor) : pipe_(fdopen(descriptor, "w")) {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }

 private:
  void launched(const LaunchReport& report, bool from_graph) override {
    write(launch_entry(report, from_graph));
    exit_unless_gpu_has_error_for(report.stop);
  }

  void moved(const Operation& operation) override { write(move_entry(operation)); }

  void refused(const std::string& reason) override { write(refusal_entry(reason)); }

  void stopped(const Stop& stop) override {
    write(stop_entry(stop));
    exit_unless_gpu_has_error_for(stop);
  }

  void found(const Hazard& hazard, Level level) override { write(finding_entry(hazard, level)); }

  bool outlives_program() const override { return true; }

  void write(const std::string& entry) {
    std::fputs(entry.c_str(), pipe_);
    std::fflush(pipe_);
  }

  std::FILE* pipe_;
};

/// Runs before the constructors of the program's own globals, which may already use CUDA.
[[gnu::constructor(101)]] void start_journal() {
  choose_device(DeviceChoice::sim);
  const char* text = std::getenv(assignment_variable);
  if (text == nullptr) return;  // The program runs by itself.
  const Assignment assignment = parse_assignment(text);
  unsetenv(assignment_variable);
  configure(assignment.options);
  new JournalWriter(assignment.descriptor);  // It serves until the last destructor has run.
}

}  // namespace
}  // namespace sim::command
