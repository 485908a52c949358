#include "sim/runtime/session.hpp"

#include <mutex>
#include <utility>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim {
namespace {

runtime::Context& context() { return runtime::the<runtime::Context>(); }

}  // namespace

void install_device(std::unique_ptr<Device> device) {
  choose_device(DeviceChoice::sim);
  const std::scoped_lock lock(context().mutex);
  if (context().device) throw std::runtime_error("the simulator is in use already");
  context().device = std::move(device);
}

Options options() {
  const std::scoped_lock lock(context().mutex);
  return simulating() ? runtime::device().options() : Options();
}

void configure(const Options& options) {
  const std::scoped_lock lock(context().mutex);
  if (simulating()) runtime::device().configure(options);
}

void flush_cache() {
  const std::scoped_lock lock(context().mutex);
  context().cold_cache = true;
}

Observer::Observer() : previous_(std::exchange(context().observer, this)) {}

Observer::~Observer() { context().observer = previous_; }

Recording::~Recording() { runtime::report_untaken(take()); }

Profile Recording::take() {
  const std::scoped_lock lock(context().mutex);
  if (profile_.stop) {
    context().fault = cudaSuccess;
    runtime::last_error() = cudaSuccess;
  }
  return std::exchange(profile_, {});
}

void Recording::launched(const LaunchReport& report, bool from_graph) {
  profile_.add(report, from_graph);
}

void Recording::moved(const Operation& operation) { profile_.operations.push_back(operation); }

void Recording::refused(const std::string& reason) { profile_.add_refusal(reason); }

void Recording::stopped(const Stop& stop) { profile_.add_stop(stop); }

}  // namespace sim
