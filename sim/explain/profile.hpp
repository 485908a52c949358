#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/report.hpp"

namespace sim {

/// What a program can ask of the device.
enum class OperationKind : std::uint8_t {
  launch,
  fill,        ///< `cudaMemset`.
  copy,        ///< From device memory to device memory.
  transfer,    ///< Between the host and the device.
  make_graph,  ///< `cudaGraphInstantiate`, which stands for building the graph too.
  event,       ///< `cudaEventRecord`. It takes no time.
};

/// One thing that it asked for.
struct Operation {
  OperationKind kind = OperationKind::launch;
  bool from_graph = false;
  std::uint64_t bytes = 0;  ///< Filled or copied.
  std::uint64_t nodes = 0;  ///< Of a graph. The members below describe a launch.
  std::size_t kernel = 0;   ///< An index into `Profile::kernels`.
  Dim3 grid = {};
  Dim3 block = {};
  Counts counts = {};
  Timing timing = {};
};

/// All the launches of one kernel, added up.
struct KernelProfile {
  std::string name;  ///< Demangled.
  std::uint64_t launches = 0;
  SourceLine launched_at;  ///< The last time, if that is known.
  Counts counts;
  std::vector<LineCounts> lines;
  /// The traced warps of the launch in which they ran longest. Their steps index `lines`.
  std::vector<WarpTrace> traces;
};

/// A hazard can change the result, and fails the run. Right programs have notes too.
enum class Level : std::uint8_t { hazard, note };

/// What a stretch of a program did on the simulator.
struct Profile {
  std::vector<Operation> operations;   ///< In the order in which they ran.
  std::vector<KernelProfile> kernels;  ///< In the order of their first launch.
  std::vector<Hazard> hazards;         ///< Once per kind and pair of lines.
  std::vector<std::string> refusals;   ///< Why launches were refused, each reason once.
  Stop stop;                           ///< The early end of a launch, if any: the last one.
  std::vector<Hazard> notes = {};      ///< Once each, without those that are hazards too.

  void add(const LaunchReport& report, bool from_graph = false);
  void add(const Hazard& hazard, Level level);
  void add_refusal(const std::string& reason);
  void add_stop(const Stop& another);

  Counts counts() const;
  std::uint64_t launches() const;
  /// The kernel that ran the most warp instructions, or null if none ran.
  const KernelProfile* busiest_kernel() const;
  /// What ran between the first two events that the program recorded: from the start if there is
  /// none, and to the end if there is no second. Its kernels' lines are those of all their
  /// launches.
  Profile timed_part() const;
  /// No hazard was found, and every launch ran to its end.
  bool clean() const { return hazards.empty() && !stop; }
};

/// Whether two reports are of the same bug: the same kind, on the same lines.
bool same_bug(const Hazard& a, const Hazard& b);

/// Whether a GPU ends such a launch with an error too, which a program may handle as it likes.
bool gpu_has_error_for(StopKind kind);

/// `_Z4fillPfi` as `fill(float*, int)`. A name that is not mangled stays as it is.
std::string demangle(const std::string& symbol);

/// A demangled name without its return type, namespaces and parameters, for a narrow table:
/// `pull<8>`.
std::string short_name(const std::string& name);

}  // namespace sim
