#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

#include "grader/runner/channel.hpp"
#include "grader/runner/runner.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/runtime/host/host_lines.hpp"
#include "sim/runtime/session.hpp"

namespace marking {
namespace {

/// The marker's machine, seen from here. DeviceServer is the other end.
class RemoteDevice final : public sim::Device {
 public:
  explicit RemoteDevice(const Channel& channel) : channel_(channel) {
    std::memcpy(&options_, ask({Subject::options}).bytes.data(), sizeof options_);
  }

  [[nodiscard]] sim::Options options() const override { return options_; }
  void configure(const sim::Options& /*options*/) override {}

  sim::ModuleId load(std::string_view ptx) override {
    return ask({Subject::load, {}, std::string(ptx)}).numbers[0];
  }
  sim::KernelInfo kernel(sim::ModuleId module, std::string_view name) override {
    const Message reply = ask({Subject::kernel, {module}, std::string(name)});
    sim::KernelInfo kernel;
    kernel.id = reply.numbers[0];
    kernel.static_shared_bytes = reply.numbers[1];
    kernel.local_bytes = reply.numbers[2];
    kernel.max_threads = reply.numbers[3];
    kernel.target = reply.numbers[4];
    kernel.parameter_sizes.resize(reply.bytes.size() / sizeof(std::uint32_t));
    reply.bytes.copy(reinterpret_cast<char*>(kernel.parameter_sizes.data()), reply.bytes.size());
    return kernel;
  }
  sim::Region variable(sim::ModuleId module, std::string_view name) override {
    return ask_for_region({Subject::variable, {module}, std::string(name)});
  }

  sim::Address allocate(std::uint64_t bytes) override {
    return ask({Subject::allocate, {bytes}}).numbers[0];
  }
  sim::Address share(std::span<std::byte> /*host*/) override { refuse_sharing(); }
  void move_variable(sim::ModuleId /*module*/, std::string_view /*name*/,
                     sim::Address /*shared*/) override {
    refuse_sharing();
  }
  void release(sim::Address address) override { ask({Subject::release, {address}}); }
  sim::Region find(sim::Address address) override {
    return ask_for_region({Subject::find, {address}});
  }

  /// What is written would tell the host about the input.
  std::vector<sim::Region> unwritten(sim::Region /*region*/) override { return {}; }
  void reset_variables() override {
    throw sim::Error(sim::ErrorCode::not_supported, "cudaDeviceReset would free the lab's arrays");
  }

  void write(sim::Address to, std::span<const std::byte> from) override {
    // One byte past the allowance is enough for the marker to say what is wrong.
    const auto sent = from.first(std::min(from.size(), max_bytes_from_host + 1));
    ask({Subject::write, {to}, bytes_of(sent)});
  }
  void read(std::span<std::byte> /*to*/, sim::Address /*from*/) override { ask({Subject::read}); }
  void copy(sim::Address to, sim::Address from, std::uint64_t bytes) override {
    ask({Subject::copy, {to, from, bytes}});
  }
  void fill(sim::Address to, std::byte value, std::uint64_t bytes) override {
    ask({Subject::fill, {to, std::to_integer<std::uint64_t>(value), bytes}});
  }

  /// The report stays with the marker: its counts and output would tell the host about the input.
  sim::LaunchReport launch(const sim::Launch& launch) override {
    const sim::Dim3 grid = launch.grid;
    const sim::Dim3 block = launch.block;
    ask({Subject::launch,
         {launch.kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
          launch.dynamic_shared_bytes, launch.blocks_per_multiprocessor,
          launch.cooperative ? 1U : 0U},
         bytes_of(std::span(launch.arguments))});
    return {};
  }

 private:
  Message ask(const Message& request) {
    Message reply = channel_.ask(request);
    if (reply.subject == Subject::refusal) {
      throw sim::Error(static_cast<sim::ErrorCode>(reply.numbers[0]), reply.bytes);
    }
    return reply;
  }

  sim::Region ask_for_region(const Message& request) {
    const Message reply = ask(request);
    return {reply.numbers[0], reply.numbers[1]};
  }

  /// Memory that both sides see is a way to read the device, and is reported as one.
  [[noreturn]] void refuse_sharing() {
    ask({Subject::read});
    throw sim::Error(sim::ErrorCode::not_supported, "a lab has no managed or pinned memory");
  }

  const Channel& channel_;
  sim::Options options_;
};

/// What went wrong on this side of the channel, where the marker cannot see it.
std::string complaint(const sim::Profile& profile) {
  if (profile.stop) return profile.stop.message;
  return profile.hazards.empty() ? "" : sim::explanation(profile.hazards.front());
}

}  // namespace

int run_on_simulator(CallSolve call_solve) {
  const Channel channel(channel_descriptor);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // What was printed survives a crash.
  Message order = channel.receive();         // The marker answers no request before this.
  sim::install_device(std::make_unique<RemoteDevice>(channel));
  sim::Recording recording;
  while (true) {  // The marker ends this process when it has seen enough.
    call_solve(order.numbers.data());
    order = channel.ask({Subject::solved, {}, complaint(recording.take())});
    cudaGetLastError();  // The next input starts afresh.
  }
}

}  // namespace marking

// The sandbox lets a submission read no files, its own executable included.
std::vector<sim::SourceLine> sim::runtime::lines_at(const void* /*instruction*/) { return {}; }
