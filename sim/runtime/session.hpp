#pragma once

/// \file
/// What a program can say to the simulator. A program that says nothing works too: linking
/// `warploops_sim_runtime` is enough to run it on a GPU where one works and on the simulator
/// otherwise, where any hazard is printed and makes the exit status non-zero.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "sim/device.hpp"
#include "sim/explain/profile.hpp"

namespace sim {

/// Where CUDA calls go.
enum class DeviceChoice : std::uint8_t {
  automatic,  ///< The GPU if it works, else the simulator.
  gpu,
  sim,
};

/// Reads `auto`, `gpu` or `sim`. Throws std::invalid_argument for anything else.
DeviceChoice parse_device_choice(std::string_view text);

/// Settles where CUDA calls go, for the rest of the process. Without it the first CUDA call does
/// so. `automatic` defers to the environment variable WARPLOOPS_DEVICE, if that is set.
/// Throws std::runtime_error, with the reason, if the GPU is demanded and does not work, or if
/// the other device is already in use.
void choose_device(DeviceChoice choice);

/// Chooses the simulator, with `device` in place of the machine. Call it before any CUDA call.
void install_device(std::unique_ptr<Device> device);

/// Whether CUDA calls go to the simulator.
bool simulating();

/// One line on the choice: `NVIDIA H100 80GB HBM3 (sm_90)`, or `simulator (REASON)`.
std::string device_description();

/// The machine's options. On a GPU these three do nothing.
Options options();
/// Changes them from the next launch on: checks, block order, lane trace, budgets, size.
void configure(const Options& options);
/// Makes the next launch find the modelled L2 cache empty, and `clock64()` at 0. From there on,
/// counts and estimates do not depend on what was allocated or launched before.
void flush_cache();

/// Hears of all that happens on the simulator, for as long as it is the newest one alive.
class Observer {
 public:
  Observer();
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer();

  virtual void launched(const LaunchReport& report, bool from_graph) = 0;
  /// Anything but a launch.
  virtual void moved(const Operation& operation) = 0;
  /// A launch that a GPU would refuse. The program gets the same error as it would there.
  virtual void refused(const std::string& reason) = 0;
  /// A runtime call that the simulator cannot carry out.
  virtual void stopped(const Stop& stop) = 0;
  /// What the checks find outside a launch: a failed call, a missing wait, a leak. Unless this is
  /// overridden, a hazard is printed and makes the exit status non-zero.
  virtual void found(const Hazard& hazard, Level level);
  /// Whether what it has heard is kept if the process is killed. If not, a crash is printed.
  virtual bool outlives_program() const { return false; }

 private:
  Observer* previous_;
};

/// For an observer that cannot judge a stop. Where a GPU would have hung or carried on, no program
/// expects an error, and what it went on to print would be false: this ends it, with status 1.
void exit_unless_gpu_has_error_for(const Stop& stop);

/// Collects what happens on the simulator, so that the caller can judge it and go on.
///
///     sim::Recording recording;
///     step.launch();
///     const sim::Profile profile = recording.take();
///     if (!profile.clean()) std::cout << sim::problems_text(profile);
///
/// After a launch that ends early (a deadlock, a bad address, a budget), CUDA calls fail as they
/// do after a fault on a GPU, until `take`. Problems that nobody takes are printed, and make the
/// exit status non-zero. On a GPU the profile is empty.
class Recording final : Observer {
 public:
  Recording() = default;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() override;

  /// All that happened since the last call. The device is usable again.
  Profile take();

 private:
  void launched(const LaunchReport& report, bool from_graph) override;
  void moved(const Operation& operation) override;
  void refused(const std::string& reason) override;
  void stopped(const Stop& stop) override;
  void found(const Hazard& hazard, Level level) override;

  Profile profile_;
};

}  // namespace sim
