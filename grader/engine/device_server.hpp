#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "grader/engine/case.hpp"
#include "grader/engine/mark.hpp"
#include "grader/runner/channel.hpp"
#include "sim/device.hpp"
#include "sim/explain/profile.hpp"

namespace marking {

/// The end of a submission's run, before its last input.
class Halt : public std::runtime_error {
 public:
  Halt(Outcome outcome, const std::string& reason)
      : std::runtime_error(reason), outcome_(outcome) {}
  [[nodiscard]] Outcome outcome() const { return outcome_; }

 private:
  Outcome outcome_;
};

/// What one call of `solve` did.
struct Trial {
  std::string fault;  ///< Why the answer is not right; empty if it is.
  sim::Profile profile;
  std::string output;  ///< What its kernels printed.

  [[nodiscard]] bool perfect() const { return fault.empty() && profile.clean(); }
};

/// How to run one case.
struct Conditions {
  sim::BlockOrder block_order = sim::BlockOrder::forward;
  /// Outputs and scratch are left so, and reading them is a hazard. Otherwise they hold rubbish, so
  /// that a missing store shows.
  bool uninitialised = false;
  bool traced = false;  ///< For a lane map.
};

/// Owns the machine, and carries out what a student's process asks of it. That process is never
/// told what is in device memory, so only its kernels can work out an answer.
class DeviceServer {
 public:
  /// Lines of `compiled` are reported as lines of `submitted`. No other file is ever named, or a
  /// `#line` could have the feedback quote any file that the marker can read.
  DeviceServer(const Channel& channel, std::filesystem::path compiled,
               std::filesystem::path submitted);

  /// Has `solve` called on one input. Throws Halt or ChannelClosed if it does not return.
  Trial run(const Case& input, double tolerance, Conditions conditions);

 private:
  sim::Address place(const Argument& array, bool uninitialised);
  std::string serve(const Numbers& arguments);
  Message answer(const Message& request);
  Message describe_kernel(const Message& request);
  void release(sim::Address address);
  void write(const Message& request);
  void launch(const Message& request);
  void locate(sim::SourceLine& source) const;
  void watch_the_clock() const;

  const Channel& channel_;
  std::filesystem::path compiled_;
  std::filesystem::path submitted_;
  double started_;
  std::unique_ptr<sim::Device> machine_;
  std::size_t ptx_bytes_ = 0;

  // The current call of `solve`.
  Trial trial_;
  std::vector<sim::Address> arrays_;
  std::size_t written_bytes_ = 0;
  std::uint64_t instructions_ = 0;
};

/// The most PTX that a submission may have, and so the longest message that it may send.
constexpr std::size_t max_ptx_bytes = std::size_t{8} << 20;

/// A call of `solve` is stopped after this many warp instructions.
constexpr std::uint64_t max_instructions = 12'000'000;

}  // namespace marking
