#include "grader/engine/submission_process.hpp"

#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>

#include "grader/sandbox/system.hpp"

namespace marking {
namespace {

constexpr sandbox::Limits simulator_limits = {.cpu_seconds = 3, .memory_bytes = 256 << 20};
constexpr sandbox::Limits gpu_limits = {.cpu_seconds = 60, .wall_seconds = 60};
constexpr timeval longest_silence = {.tv_sec = 15, .tv_usec = 0};

}  // namespace

/// Our end goes to a Channel. The program's end is closed here once it has its own copy.
struct SubmissionProcess::SocketPair {
  SocketPair() {
    sandbox::must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make sockets");
  }
  SocketPair(const SocketPair&) = delete;
  SocketPair& operator=(const SocketPair&) = delete;
  ~SocketPair() { close(ends[1]); }

  std::array<int, 2> ends{};
};

SubmissionProcess::SubmissionProcess(Target target, const sandbox::Sandbox& sandbox,
                                     const support::TemporaryFolder& folder, std::size_t max_bytes)
    : SubmissionProcess(SocketPair(), target, sandbox, folder, max_bytes) {}

SubmissionProcess::SubmissionProcess(const SocketPair& sockets, Target target,
                                     const sandbox::Sandbox& sandbox,
                                     const support::TemporaryFolder& folder, std::size_t max_bytes)
    : channel_(sockets.ends[0], max_bytes),
      process_(sandbox.start(
          folder,
          {.arguments = {"./lab"},
           .role = target == Target::gpu ? sandbox::Role::unconfined : sandbox::Role::program,
           .limits = target == Target::gpu ? gpu_limits : simulator_limits,
           .descriptors = {sockets.ends[1]}})) {
  if (target == Target::gpu) return;
  // A program that sleeps uses no processor time, and would wait out the whole wall-clock limit.
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(sockets.ends[0], SOL_SOCKET, direction, &longest_silence, sizeof longest_silence);
  }
}

sandbox::Result SubmissionProcess::wait(const ChannelClosed& closed) {
  if (closed.timed_out) {
    sandbox::Result result = process_.stop();
    result.ending = sandbox::Ending::out_of_time;
    return result;
  }
  channel_.close();
  return process_.wait();
}

}  // namespace marking
