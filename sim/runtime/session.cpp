#include "sim/runtime/session.hpp"

#include <mutex>
#include <utility>

#include "sim/runtime/context.hpp"
#include "sim/runtime/failed_calls.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/progress.hpp"

namespace sim {

using runtime::context;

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

void Observer::found(const Hazard& hazard, Level level) {
  Profile profile;
  profile.add(hazard, level);
  runtime::report_untaken(profile);
}

Recording::~Recording() { runtime::report_untaken(take()); }

Profile Recording::take() {
  const std::scoped_lock lock(context().mutex);
  runtime::settle_failed_calls(true);
  runtime::restart_progress();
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

void Recording::found(const Hazard& hazard, Level level) { profile_.add(hazard, level); }

}  // namespace sim
