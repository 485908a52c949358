#pragma once

#include <cstddef>

#include "grader/engine/compile.hpp"
#include "grader/runner/channel.hpp"
#include "grader/sandbox/sandbox.hpp"

namespace marking {

/// The program that `compile` made, running, with a channel to it.
class SubmissionProcess {
 public:
  /// `max_bytes` is the longest message that it may send.
  SubmissionProcess(Target target, const sandbox::Sandbox& sandbox,
                    const support::TemporaryFolder& folder, std::size_t max_bytes);

  [[nodiscard]] const Channel& channel() const { return channel_; }

  /// Why the channel closed.
  sandbox::Result wait(const ChannelClosed& closed);
  /// Ends the program.
  sandbox::Result stop() { return process_.stop(); }

 private:
  struct SocketPair;
  SubmissionProcess(const SocketPair& sockets, Target target, const sandbox::Sandbox& sandbox,
                    const support::TemporaryFolder& folder, std::size_t max_bytes);

  Channel channel_;
  sandbox::Process process_;
};

}  // namespace marking
