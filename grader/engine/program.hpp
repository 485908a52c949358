#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "grader/engine/case.hpp"
#include "grader/runner/channel.hpp"
#include "grader/sandbox/sandbox.hpp"

namespace marking {

/// Where a submission's kernels are to run.
enum class Target : std::uint8_t {
  simulator,  ///< As sm_75 PTX, whatever card this machine has.
  gpu,        ///< Natively, and outside the sandbox, which has no way to a GPU.
};

/// The name of the submission's copy in its folder.
constexpr std::string_view source_name = "lab.cu";

/// Builds `source` in `folder`, with a `main` that calls `solve` with arguments like `example`'s.
sandbox::Result compile(std::string_view source, const Case& example, Target target,
                        const sandbox::Sandbox& sandbox, const sandbox::Folder& folder);

/// The program that `compile` made, running, with a channel to it.
class Program {
 public:
  /// `max_bytes` is the longest message that it may send.
  Program(Target target, const sandbox::Sandbox& sandbox, const sandbox::Folder& folder,
          std::size_t max_bytes);

  [[nodiscard]] const Channel& channel() const { return channel_; }

  /// Why the channel closed.
  sandbox::Result wait(const ChannelClosed& closed);
  /// Ends the program.
  sandbox::Result stop() { return process_.stop(); }

 private:
  struct SocketPair;
  Program(const SocketPair& sockets, Target target, const sandbox::Sandbox& sandbox,
          const sandbox::Folder& folder, std::size_t max_bytes);

  Channel channel_;
  sandbox::Process process_;
};

}  // namespace marking
