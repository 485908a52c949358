#include "grader/engine/device_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <utility>

#include "grader/engine/compare.hpp"
#include "grader/engine/lab.hpp"
#include "sim/explain/estimate.hpp"

namespace marking {
namespace {

constexpr int max_requests = 20'000;  // In one call of solve.
constexpr double max_seconds = 15;    // For what instructions do not measure, such as memsets.
constexpr std::size_t max_output_bytes = 4096;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

sim::Options machine_options() {
  sim::Options options = sim::scaled_to(multiprocessors);
  options.memory_bytes = std::uint64_t{128} << 20;

  return options;
}

Message reply_with(sim::Region region) { return {Subject::reply, {region.address, region.bytes}}; }

Halt too_much_from_host() {
  return {Outcome::computes_on_host,
          fmt::format("solve sent the device more than {} bytes. The answer must be worked out by "
                      "kernels; to clear memory, use cudaMemsetAsync.",
                      max_bytes_from_host)};
}

}  // namespace

DeviceServer::DeviceServer(const Channel& channel, std::filesystem::path compiled,
                           std::filesystem::path submitted)
    : channel_(channel),
      compiled_(std::move(compiled)),
      submitted_(std::move(submitted)),
      started_(thread_seconds()),
      machine_(sim::make_machine(machine_options(),
                                 [this](const sim::Progress&) { watch_the_clock(); })) {}

Trial DeviceServer::run(const Case& input, double tolerance, Conditions conditions) {
  trial_ = {};
  written_bytes_ = 0;
  instructions_ = 0;
  sim::Options options = machine_options();
  options.block_order = conditions.block_order;
  if (conditions.traced) options.trace = {.first_warp = 0, .warps = 512, .max_steps = 1 << 12};
  machine_->configure(options);

  const Numbers arguments = place_arguments(
      input, [&](const Argument& array) { return place(array, conditions.uninitialised); });
  const std::string complaint = serve(arguments);
  if (trial_.profile.stop) {
    trial_.fault = "a kernel did not run to its end\n";
  } else if (!trial_.profile.refusals.empty()) {
    trial_.fault = fmt::format("the launch is refused: {}\n", trial_.profile.refusals[0]);
  } else if (!complaint.empty()) {
    trial_.fault = complaint.substr(0, max_output_bytes) + "\n";
  } else {
    trial_.fault = differences(input, arguments, tolerance, [&](auto& words, sim::Address from) {
      machine_->read(std::as_writable_bytes(std::span(words)), from);
    });
  }
  for (const sim::Address array : std::exchange(arrays_, {})) machine_->release(array);
  return std::move(trial_);
}

sim::Address DeviceServer::place(const Argument& array, bool uninitialised) {
  if (array.words.empty()) return 0;
  sim::Address address = 0;
  try {
    address = arrays_.emplace_back(machine_->allocate(array.bytes()));
  } catch (const sim::Error&) {
    throw Halt(Outcome::crashed, "solve has used up the device's memory: free what you allocate.");
  }
  if (array.role == Argument::Role::input) {
    machine_->write(address, std::as_bytes(std::span(array.words)));
  } else if (!uninitialised) {
    machine_->fill(address, std::byte{unwritten & 0xff}, array.bytes());
  }
  return address;
}

/// Answers requests until `solve` returns, and passes on what its process says went wrong.
std::string DeviceServer::serve(const Numbers& arguments) {
  Message request = channel_.ask({Subject::solve, arguments});
  for (int requests = 0; request.subject != Subject::solved; ++requests) {
    if (requests == max_requests) {
      throw Halt(Outcome::timed_out,
                 fmt::format("solve was stopped after {} calls of CUDA.", max_requests));
    }
    watch_the_clock();
    Message reply;
    try {
      reply = answer(request);
    } catch (const sim::Error& error) {
      if (request.subject == Subject::launch) trial_.profile.add_refusal(error.what());
      reply = {Subject::refusal, {static_cast<std::uint64_t>(error.code())}, error.what()};
    }
    request = channel_.ask(reply);
  }
  return request.bytes;
}

Message DeviceServer::answer(const Message& request) {
  const Numbers& numbers = request.numbers;
  switch (request.subject) {
    case Subject::options: {
      const sim::Options options = machine_options();
      return {Subject::reply, {}, bytes_of(std::span(&options, 1))};
    }
    case Subject::load:
      ptx_bytes_ += request.bytes.size();
      if (ptx_bytes_ > max_ptx_bytes) throw Halt(Outcome::crashed, "the kernels are too large.");
      return {Subject::reply, {machine_->load(request.bytes)}};
    case Subject::kernel:
      return describe_kernel(request);
    case Subject::variable:
      return reply_with(machine_->variable(numbers[0], request.bytes));
    case Subject::allocate:
      return {Subject::reply, {machine_->allocate(numbers[0])}};
    case Subject::release:
      release(numbers[0]);
      return {};
    case Subject::find:
      return reply_with(machine_->find(numbers[0]));
    case Subject::write:
      write(request);
      return {};
    case Subject::read:
      throw Halt(Outcome::computes_on_host,
                 "solve tried to read device memory from the host, by a copy or through managed or "
                 "pinned memory. In a lab only kernels see the data; to look at it, use printf in "
                 "a kernel.");
    case Subject::copy:
      machine_->copy(numbers[0], numbers[1], numbers[2]);
      trial_.profile.operations.push_back({.kind = sim::OperationKind::copy, .bytes = numbers[2]});
      return {};
    case Subject::fill:
      machine_->fill(numbers[0], static_cast<std::byte>(numbers[1]), numbers[2]);
      trial_.profile.operations.push_back({.kind = sim::OperationKind::fill, .bytes = numbers[2]});
      return {};
    case Subject::launch:
      launch(request);
      return {};
    default:
      throw Halt(Outcome::crashed, "the program sent the check a message that means nothing.");
  }
}

Message DeviceServer::describe_kernel(const Message& request) {
  const sim::KernelInfo kernel = machine_->kernel(request.numbers[0], request.bytes);
  return {Subject::reply,
          {kernel.id, kernel.static_shared_bytes, kernel.local_bytes, kernel.max_threads,
           kernel.target},
          bytes_of(std::span(kernel.parameter_sizes))};
}

void DeviceServer::release(sim::Address address) {
  if (std::ranges::find(arrays_, address) != arrays_.end()) {
    throw sim::Error(sim::ErrorCode::invalid_value, "this array belongs to the check");
  }
  machine_->release(address);
}

void DeviceServer::write(const Message& request) {
  written_bytes_ += request.bytes.size();
  if (written_bytes_ > max_bytes_from_host) throw too_much_from_host();
  machine_->write(request.numbers[0], std::as_bytes(std::span(request.bytes)));
  trial_.profile.operations.push_back(
      {.kind = sim::OperationKind::transfer, .bytes = request.bytes.size()});
}

void DeviceServer::launch(const Message& request) {
  if (request.bytes.size() > max_bytes_from_host) throw too_much_from_host();
  if (trial_.profile.stop) return;  // As on a GPU, nothing runs after a fault.

  const auto number = [&](int i) { return static_cast<std::uint32_t>(request.numbers[i]); };
  const auto arguments = std::as_bytes(std::span(request.bytes));
  sim::Options options = machine_->options();
  options.launch_budget = max_instructions - std::min(instructions_, max_instructions - 1);
  machine_->configure(options);
  sim::LaunchReport report = machine_->launch({.kernel = number(0),
                                               .grid = {number(1), number(2), number(3)},
                                               .block = {number(4), number(5), number(6)},
                                               .dynamic_shared_bytes = number(7),
                                               .blocks_per_multiprocessor = number(8),
                                               .cooperative = number(9) != 0,
                                               .cold_cache = trial_.profile.kernels.empty(),
                                               .arguments = {arguments.begin(), arguments.end()},
                                               .limits = {.printf_bytes = max_output_bytes}});
  instructions_ += report.counts.warp_instructions + report.counts.polling_instructions;

  for (sim::LineCounts& line : report.lines) locate(line.source);
  for (std::vector<sim::Hazard>* hazards : {&report.hazards, &report.notes}) {
    for (sim::Hazard& hazard : *hazards) {
      locate(hazard.source);
      locate(hazard.other);
      for (sim::Mention& mention : hazard.related) locate(mention.source);
    }
  }
  locate(report.stop.source);
  trial_.profile.add(report);
  trial_.output += report.output.substr(0, max_output_bytes - trial_.output.size());
}

void DeviceServer::locate(sim::SourceLine& source) const {
  if (std::filesystem::path(source.file).lexically_normal() == compiled_) {
    source.file = submitted_;
  } else {
    source = {};
  }
}

void DeviceServer::watch_the_clock() const {
  if (thread_seconds() - started_ <= max_seconds) return;
  throw Halt(Outcome::timed_out,
             fmt::format("the simulator was stopped after {} seconds.", max_seconds));
}

}  // namespace marking
