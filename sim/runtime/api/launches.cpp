// Kernel launches, and questions about kernels.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/graph.hpp"
#include "sim/runtime/registry.hpp"

// The calls that nvcc writes for `<<<>>>`, which the runtime's public header leaves out.
extern "C" {
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*);
cudaError_t __cudaGetKernel(cudaKernel_t*, const void*);
cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t);
}

namespace sim::runtime {
namespace {

/// What stands between `<<<` and `>>>`, and where.
struct Configuration {
  cudaLaunchConfig_t values;
  CallSite site;
};

/// A thread's configurations are a stack, since an argument may launch a kernel too.
struct Configurations {
  std::vector<Configuration> pushed;
  CallSite popped;  ///< For the launch that follows, which nvcc's own code makes.
};

/// A `thread_local` would be gone before the destructors of globals, which may launch as well.
Configurations& configurations() {
  return the<std::map<std::thread::id, Configurations>>()[std::this_thread::get_id()];
}

/// How many threads of this kernel a multiprocessor has registers for. Each of its four quarters
/// has 16,384, and a thread's are handed out in eights.
std::uint32_t threads_with_registers(const Kernel& kernel) {
  const std::uint32_t per_warp = 32 * std::max(8U, (kernel.registers + 7) / 8 * 8);
  return 16384 / per_warp * 4 * 32;
}

std::uint32_t blocks_per_multiprocessor(const Kernel& kernel, std::uint64_t threads,
                                        std::size_t dynamic_shared_bytes) {
  if (threads > kernel.info.max_threads) return 0;
  if (dynamic_shared_bytes > kernel.max_dynamic_shared_bytes) return 0;
  const std::size_t shared_bytes = kernel.info.static_shared_bytes + dynamic_shared_bytes;
  const std::uint32_t blocks = std::min<std::uint32_t>(resident_blocks(threads, shared_bytes),
                                 threads_with_registers(kernel) / ((threads + 31) / 32 * 32));
  if (kernel.percent_shared < 0) return blocks;
  const std::size_t each = shared_bytes + limits::reserved_shared_bytes_per_block;
  const std::size_t preferred = std::size_t{limits::shared_bytes_per_multiprocessor} * kernel.percent_shared / 100;
  return std::min<std::uint32_t>(blocks, carve_out(std::max(each, preferred)) / each);
}

std::string as_written(const Kernel& kernel, const Launch& launch) {
  const auto text = [](Dim3 size) { return argument_text(dim3(size.x, size.y, size.z)); };
  return fmt::format(
      "{}<<<{}, {}{}>>>", short_name(demangle(kernel.name)), text(launch.grid), text(launch.block),
      launch.dynamic_shared_bytes == 0 ? "" : fmt::format(", {}", launch.dynamic_shared_bytes));
}

/// Refuses what a GPU would. Registers and opting in are limits that the device does not know of.
void check_limits(const Kernel& kernel, const Launch& launch) {
  const auto refuse = [&](cudaError_t error, const std::string& why) {
    if (Observer* observer = context().observer) {
      observer->refused(fmt::format("{}: {} ({})", short_name(demangle(kernel.name)), why,
                                    cudaGetErrorName(error)));
    }
    throw Failure{error,
                  "The launch is refused, and nothing runs: " + why + '.',
                  {},
                  as_written(kernel, launch)};
  };
  try {
    check_launch(launch, kernel.info);
  } catch (const Error& error) {
    refuse(error_for(error), error.what());
  }
  if (launch.dynamic_shared_bytes > kernel.max_dynamic_shared_bytes) {
    refuse(cudaErrorInvalidValue,
           fmt::format("{} bytes of dynamic shared memory, over the limit of {} that "
                       "cudaFuncSetAttribute can raise",
                       launch.dynamic_shared_bytes, kernel.max_dynamic_shared_bytes));
  }
  const std::uint64_t threads = launch.block.count();
  if (threads > threads_with_registers(kernel)) {
    refuse(cudaErrorLaunchOutOfResources,
           fmt::format("{} threads of {} registers each do not fit a multiprocessor", threads,
                       kernel.registers));
  }
  if (!launch.cooperative) return;
  const std::uint64_t block_slots =
      blocks_per_multiprocessor(kernel, threads, launch.dynamic_shared_bytes) *
      device().options().multiprocessors;
  if (launch.grid.count() > block_slots) {
    refuse(cudaErrorCooperativeLaunchTooLarge,
           fmt::format("only {} such blocks can run at once", block_slots));
  }
}

void launch_kernel(const cudaLaunchConfig_t& config, const void* function, void** arguments,
                   bool cooperative) {
  current_call().site = std::exchange(configurations().popped, {});
  const auto shared_bytes = std::min<size_t>(config.dynamicSmemBytes, UINT32_MAX);
  submit(config.stream, kernel_task({const_cast<void*>(function), config.gridDim, config.blockDim,
                                     static_cast<unsigned>(shared_bytes), arguments, nullptr},
                                    cooperative));
}

}  // namespace

Task kernel_task(const cudaKernelNodeParams& launch, bool cooperative) {
  if (launch.extra != nullptr) unsupported("cudaKernelNodeParams::extra");
  const Kernel& kernel = kernel_at(launch.func);
  Launch copy = {.kernel = kernel.info.id,
                 .grid = {launch.gridDim.x, launch.gridDim.y, launch.gridDim.z},
                 .block = {launch.blockDim.x, launch.blockDim.y, launch.blockDim.z},
                 .dynamic_shared_bytes = launch.sharedMemBytes,
                 .cooperative = cooperative,
                 .arguments = {}};
  check_limits(kernel, copy);
  copy.blocks_per_multiprocessor =
      blocks_per_multiprocessor(kernel, copy.block.count(), launch.sharedMemBytes);
  for (std::size_t i = 0; i < kernel.info.parameter_sizes.size(); ++i) {
    require(launch.kernelParams != nullptr);
    const auto* bytes = static_cast<const std::byte*>(launch.kernelParams[i]);
    copy.arguments.insert(copy.arguments.end(), bytes, bytes + kernel.info.parameter_sizes[i]);
  }
  return {cudaGraphNodeTypeKernel, [copy, &kernel, site = call_site()](Turn turn) {
            run(copy, kernel.info.parameter_sizes, site, turn);
          }};
}

SIMULATED(__cudaPushCallConfiguration)(dim3 grid, dim3 block, size_t shared_bytes,
                                       cudaStream_t stream) {
  configurations().pushed.push_back({{grid, block, shared_bytes, stream, nullptr, 0}, call_site()});
}

SIMULATED(__cudaPopCallConfiguration)(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  require(!configurations().pushed.empty(), cudaErrorMissingConfiguration);
  const auto [values, site] = configurations().pushed.back();
  configurations().pushed.pop_back();
  *grid = values.gridDim;
  *block = values.blockDim;
  *shared_bytes = values.dynamicSmemBytes;
  *static_cast<cudaStream_t*>(stream) = values.stream;
  configurations().popped = site;
}

// The host function's address serves as the kernel's handle.
SIMULATED(__cudaGetKernel)(cudaKernel_t* kernel, const void* function) {
  checked(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(function));
}

SIMULATED(cudaGetKernel)(cudaKernel_t* kernel, const void* function) {
  simulated___cudaGetKernel(kernel, function);
}

SIMULATED(cudaLaunchKernel)(const void* function, dim3 grid, dim3 block, void** arguments,
                            size_t shared_bytes, cudaStream_t stream) {
  launch_kernel({grid, block, shared_bytes, stream, nullptr, 0}, function, arguments, false);
}

SIMULATED(__cudaLaunchKernel)(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                              size_t shared_bytes, cudaStream_t stream) {
  simulated_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

SIMULATED(cudaLaunchCooperativeKernel)(const void* function, dim3 grid, dim3 block,
                                       void** arguments, size_t shared_bytes, cudaStream_t stream) {
  launch_kernel({grid, block, shared_bytes, stream, nullptr, 0}, function, arguments, true);
}

SIMULATED(cudaLaunchKernelExC)(const cudaLaunchConfig_t* config, const void* function,
                               void** arguments) {
  bool cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span(checked(config).attrs, config->numAttrs)) {
    switch (attribute.id) {
      case cudaLaunchAttributeCooperative:
        cooperative = attribute.val.cooperative != 0;
        break;
      // These allow overlap or ask for speed. A launch that runs alone, in order, obeys them all.
      case cudaLaunchAttributeIgnore:
      case cudaLaunchAttributeAccessPolicyWindow:
      case cudaLaunchAttributeMemSyncDomain:
      case cudaLaunchAttributeMemSyncDomainMap:
      case cudaLaunchAttributePreferredSharedMemoryCarveout:
      case cudaLaunchAttributePriority:
      case cudaLaunchAttributeProgrammaticStreamSerialization:
        break;
      case cudaLaunchAttributeClusterDimension: {
        const auto [x, y, z] = attribute.val.clusterDim;
        if (x * y * z != 1) unsupported("cudaLaunchAttributeClusterDimension");
        break;
      }
      default:
        unsupported(fmt::format("Launch attribute {}", static_cast<int>(attribute.id)));
    }
  }
  launch_kernel(*config, function, arguments, cooperative);
}

SIMULATED(cudaFuncGetAttributes)(cudaFuncAttributes* attributes, const void* function) {
  require_no_fault();
  const Kernel& kernel = kernel_at(function);
  checked(attributes) = {};
  attributes->sharedSizeBytes = kernel.info.static_shared_bytes;
  attributes->localSizeBytes = kernel.info.local_bytes;
  attributes->maxThreadsPerBlock =
      static_cast<int>(std::min(kernel.info.max_threads, threads_with_registers(kernel)));
  attributes->numRegs = static_cast<int>(kernel.registers);
  attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(kernel.info.target);
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(kernel.max_dynamic_shared_bytes);
  attributes->preferredShmemCarveout = kernel.percent_shared;
}

SIMULATED(cudaFuncSetAttribute)(const void* function, cudaFuncAttribute attribute, int value) {
  Kernel& kernel = kernel_at(function);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require(value >= 0 &&
                kernel.info.static_shared_bytes + value <= limits::shared_bytes_per_block_opt_in,
            "A block has at most 227 KiB of shared memory.");
    kernel.max_dynamic_shared_bytes = value;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= cudaSharedmemCarveoutDefault && value <= 100, "The value is a percentage.");
 kernel.percent_shared = value;
  } else {
    unsupported("cudaFuncSetAttribute for clusters");
  }
}

// A preference, which a GPU is free to ignore too.
SIMULATED(cudaFuncSetCacheConfig)(const void* function, cudaFuncCache) { kernel_at(function); }

SIMULATED(cudaFuncGetName)(const char** name, const void* function) {
  checked(name) = kernel_at(function).name.c_str();
}

SIMULATED(cudaOccupancyMaxActiveBlocksPerMultiprocessor)(int* blocks, const void* function,
                                                         int threads, size_t shared_bytes) {
  require(threads > 0);
  checked(blocks) =
      static_cast<int>(blocks_per_multiprocessor(kernel_at(function), threads, shared_bytes));
}

SIMULATED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int* blocks, const void* function,
                                                                  int threads, size_t shared_bytes,
                                                                  unsigned /*flags*/) {
  simulated_cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

}  // namespace sim::runtime
