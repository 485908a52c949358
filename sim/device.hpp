#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/report.hpp"

namespace sim {

/// An address in the device's global memory. The host cannot follow it, unless it came by `share`.
using Address = std::uint64_t;
/// A loaded piece of PTX.
using ModuleId = std::uint32_t;
/// A kernel of any loaded module.
using KernelId = std::uint32_t;

/// The limits that the simulated GPU states and enforces: those of an H100.
namespace limits {
constexpr std::uint32_t threads_per_block = 1024;
constexpr Dim3 block = {1024, 1024, 64};
constexpr Dim3 grid = {0x7fffffff, 65535, 65535};
constexpr std::uint32_t threads_per_multiprocessor = 2048;
constexpr std::uint32_t blocks_per_multiprocessor = 32;
constexpr std::uint32_t shared_bytes_per_block = 48 * 1024;
constexpr std::uint32_t shared_bytes_per_block_opt_in = 227 * 1024;
constexpr std::uint32_t shared_bytes_per_multiprocessor = 228 * 1024;
constexpr std::uint32_t reserved_shared_bytes_per_block = 1024;
constexpr std::uint32_t parameter_bytes = 32764;
}  // namespace limits

/// How many blocks of this size one multiprocessor holds. PTX does not say how many registers a
/// thread needs, so only threads and shared memory (static plus dynamic) count.
std::uint32_t resident_blocks(std::uint32_t threads, std::size_t shared_bytes);

/// Shared memory is cut out of L1, in one of a few sizes. This is the least that holds so much.
std::uint32_t carve_out(std::uint64_t shared_bytes);

/// Cycles from the start of an instruction until its result can be used.
struct Latencies {
  std::uint32_t arithmetic = 4;
  std::uint32_t double_arithmetic = 8;
  std::uint32_t special = 20;
  std::uint32_t divide = 60;
  std::uint32_t branch = 10;
  std::uint32_t shuffle = 24;
  std::uint32_t shared = 28;
  std::uint32_t l1 = 36;
  std::uint32_t l2 = 270;
  std::uint32_t dram = 600;
  std::uint32_t barrier = 30;
  std::uint32_t fence = 500;  ///< Wider than the block; a release costs one too.
};

/// The order in which blocks start. CUDA promises none, but CUB's and Thrust's own kernels rely on
/// `forward`, and always get it.
enum class BlockOrder : std::uint8_t { forward, reverse };

/// Which warps to record for a lane map: `warps` of them, counted through the whole grid.
struct TraceOptions {
  std::uint64_t first_warp = 0;
  std::uint32_t warps = 0;
  std::uint32_t max_steps = 1 << 16;  ///< Per warp.
};

/// How the machine runs. Trivially copyable.
struct Options {
  bool checks = true;  ///< Bounds and deadlocks are checked even without.
  BlockOrder block_order = BlockOrder::forward;
  std::uint32_t multiprocessors = 4;
  std::uint32_t l2_bytes = 1 << 20;
  Latencies latencies;
  TraceOptions trace;
  /// Ends an endless loop: a launch in which one warp runs this many instructions, or all run four
  /// times as many (for each block, if blocks hand work to each other) without any of them ending.
  std::uint64_t warp_budget = 1'000'000'000;
  /// Ends a launch after this many warp instructions in all, polling included. 0: no limit.
  std::uint64_t launch_budget = 0;
  /// The most that allocations may take. Code, running blocks and the checks get as much each.
  std::uint64_t memory_bytes = std::uint64_t{4} << 30;
};

/// Why the device refused a call. Each but `invalid_ptx` has the name of its `cudaError`.
enum class ErrorCode : std::uint8_t {
  invalid_value,
  invalid_configuration,
  invalid_ptx,
  symbol_not_found,
  memory_allocation,
  cooperative_launch_too_large,
  not_supported,
};

/// A refused call. It changed nothing.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// What a launch needs to know of a kernel.
struct KernelInfo {
  KernelId id = 0;
  std::vector<std::uint32_t> parameter_sizes;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t max_threads = limits::threads_per_block;  ///< From `__launch_bounds__`.
  std::uint32_t target = 0;                               ///< 90 for `sm_90`.
};

/// What `cudaDeviceSetLimit` sets, with an H100's defaults.
struct Limits {
  std::uint64_t stack_bytes = 1024;
  std::uint64_t printf_bytes = 8'650'752;
  std::uint64_t heap_bytes = 8 << 20;
};

/// The host writes managed memory unseen. So it starts with this in every word, a NaN as a float or
/// a double, and a word that still has it counts as unwritten.
constexpr std::uint32_t unwritten_word = 0xfff7a5c3;

/// One kernel launch.
struct Launch {
  KernelId kernel = 0;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;  ///< Up to the opt-in limit: the caller tracks opting in.
  std::uint32_t blocks_per_multiprocessor = 0;  ///< A lower limit than `resident_blocks`, if not 0.
  bool cooperative = false;
  bool cold_cache = false;           ///< First empty the modelled L2, and restart the clock.
  std::vector<std::byte> arguments;  ///< Each argument's bytes, back to back, without padding.
  Limits limits = {};
};

/// Throws the `Error` with which a GPU would refuse the launch's sizes, if it would.
void check_launch(const Launch& launch, const KernelInfo& kernel);

/// A simulated GPU. Every call is finished when it returns, or throws `Error`. Only plain values
/// go in and out (`share` apart), so the machine may be in another process. Not thread-safe.
class Device {
 public:
  virtual ~Device() = default;

  virtual Options options() const = 0;
  /// Holds from the next launch on. Memory that was allocated with checks off counts as written.
  virtual void configure(const Options& options) = 0;

  /// Reads PTX. An instruction that the machine lacks is no error until a warp reaches it.
  virtual ModuleId load(std::string_view ptx) = 0;
  /// A kernel, by its mangled name.
  virtual KernelInfo kernel(ModuleId module, std::string_view name) = 0;
  /// A `__device__`, `__constant__` or `__managed__` variable, by its mangled name.
  virtual Region variable(ModuleId module, std::string_view name) = 0;

  /// Uninitialised memory, aligned to 256 bytes. No address is handed out twice.
  virtual Address allocate(std::uint64_t bytes) = 0;
  /// Lets kernels use the caller's own memory, at its own address, until `release`: managed and
  /// pinned memory. A device in another process throws `not_supported`.
  virtual Address share(std::span<std::byte> host) = 0;
  /// Moves a variable into memory that was shared: `__managed__`. Call it before the first launch.
  virtual void move_variable(ModuleId module, std::string_view name, Address shared) = 0;
  virtual void release(Address address) = 0;
  /// The allocation that holds `address`, or an empty region.
  virtual Region find(Address address) = 0;
  /// The parts of a region, within one allocation, that nothing has written.
  virtual std::vector<Region> unwritten(Region region) = 0;
  /// Gives the variables of all modules their first values again, `__managed__` ones apart.
  virtual void reset_variables() = 0;

  /// Each of these throws `invalid_value` unless its ranges lie inside one allocation each.
  virtual void write(Address to, std::span<const std::byte> from) = 0;
  virtual void read(std::span<std::byte> to, Address from) = 0;
  virtual void copy(Address to, Address from, std::uint64_t bytes) = 0;
  virtual void fill(Address to, std::byte value, std::uint64_t bytes) = 0;

  /// Runs a kernel to its end, or to a `Stop`; the device stays usable after either.
  /// Throws for a launch that a GPU would refuse.
  virtual LaunchReport launch(const Launch& launch) = 0;
};

/// How far a launch has come.
struct Progress {
  std::string_view kernel;
  std::uint64_t blocks_done = 0;
  std::uint64_t blocks = 0;
  std::uint64_t warp_instructions = 0;
  std::uint64_t since_last_exit = 0;  ///< Of those: since a warp last ended.
  SourceLine source;                  ///< Where the warp is that is running now.
  std::string_view output;            ///< What it has printed.
};

/// The machine itself, in this process. It calls `on_progress` every few million instructions.
std::unique_ptr<Device> make_machine(const Options& options = {},
                                     std::function<void(const Progress&)> on_progress = {});

}  // namespace sim
