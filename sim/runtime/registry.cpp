// Before `main`, code that nvcc generates registers each source file's fat binary, kernels and
// variables. The device is not chosen yet, so both NVIDIA's runtime and this file take note.

#include "sim/runtime/registry.hpp"

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/fat_binary.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/memory.hpp"

namespace sim::runtime {
namespace {

struct ManagedVariable {
  void** host_pointer;  ///< Host code reaches the variable through this.
  std::string name;
};

struct Module {
  const void* fat_binary = nullptr;
  std::vector<ManagedVariable> managed;
  DeviceCode code;
  std::optional<ModuleId> id;  ///< Once it is loaded.
};

struct Symbol {
  Module* module = nullptr;
  std::string name;
  std::size_t bytes = 1;  ///< Of its stand-in on the host.
};

/// All that the executable has registered.
struct Registry {
  std::map<void**, Module> modules;  ///< By the handle that NVIDIA's runtime gave.
  std::map<const void*, Symbol> functions;
  std::map<const void*, Symbol> variables;
  std::map<const void*, Kernel> kernels;  ///< The functions that have been used.
};

ModuleId load(Module& module) {
  if (module.id) return *module.id;
  module.code = read_fat_binary(module.fat_binary);
  if (module.code.ptx.empty()) {
    unsupported(
        "Code without plain PTX (compile it with nvcc-sim, or with --no-compress and -arch)");
  }
  const ModuleId id = device().load(module.code.ptx);
  for (const auto& [host_pointer, name] : module.managed) {
    const Region initial = device().variable(id, name);
    std::byte* memory = allocate_mapped(initial.bytes, cudaMemoryTypeManaged, Allocation::variable);
    device().read({memory, initial.bytes}, initial.address);
    device().move_variable(id, name, address_of(memory));
    *host_pointer = memory;
    the<Registry>().variables[memory] = {&module, name};
  }
  module.id = id;
  return id;
}

}  // namespace

Kernel& kernel_at(const void* function) {
  auto& registry = the<Registry>();
  if (registry.kernels.contains(function)) return registry.kernels[function];
  require(function != nullptr, cudaErrorInvalidDeviceFunction);
  require(registry.functions.contains(function), cudaErrorInvalidResourceHandle);
  const auto& [module, name, bytes] = registry.functions[function];
  const KernelInfo info = device().kernel(load(*module), name);
  return registry.kernels[function] = {
             .name = name,
             .info = info,
             .registers = registers_of(module->code.machine_code, name),
             .max_dynamic_shared_bytes = limits::shared_bytes_per_block - info.static_shared_bytes};
}

Region variable_at(const void* symbol) {
  require(the<Registry>().variables.contains(symbol), cudaErrorInvalidSymbol,
          "The symbol must be a __device__ or __constant__ variable itself: not its name in "
          "quotes, not its address, and not a pointer from cudaMalloc.");
  const auto& [module, name, bytes] = the<Registry>().variables[symbol];
  return device().variable(load(*module), name);
}

std::string name_behind(const void* stand_in) {
  for (const auto* symbols : {&the<Registry>().variables, &the<Registry>().functions}) {
    const auto after = symbols->upper_bound(stand_in);
    if (after == symbols->begin()) continue;
    const auto& [start, symbol] = *std::prev(after);
    if (Region{address_of(start), symbol.bytes}.holds(address_of(stand_in))) {
      return short_name(demangle(symbol.name));
    }
  }
  return {};
}

const void* any_kernel() {
  const auto& functions = the<Registry>().functions;
  return functions.empty() ? nullptr : functions.begin()->first;
}

std::uint32_t program_architecture() {
  if (any_kernel() == nullptr) return 90;
  return read_fat_binary(the<Registry>().functions[any_kernel()].module->fat_binary).architecture;
}

extern "C" {

void** __wrap___cudaRegisterFatBinary(void* fat_binary);
void __wrap___cudaRegisterFunction(void**, const char*, char*, const char*, int, uint3*, uint3*,
                                   dim3*, dim3*, int*);
void __wrap___cudaRegisterVar(void**, char*, char*, const char*, int, size_t, int, int);
void __wrap___cudaRegisterManagedVar(void**, void**, char*, const char*, int, size_t, int, int);
char __wrap___cudaInitModule(void** handle);

decltype(__wrap___cudaRegisterFatBinary) __real___cudaRegisterFatBinary;
decltype(__wrap___cudaRegisterFunction) __real___cudaRegisterFunction;
decltype(__wrap___cudaRegisterVar) __real___cudaRegisterVar;
decltype(__wrap___cudaRegisterManagedVar) __real___cudaRegisterManagedVar;
decltype(__wrap___cudaInitModule) __real___cudaInitModule;

void** __wrap___cudaRegisterFatBinary(void* fat_binary) {
  void** handle = __real___cudaRegisterFatBinary(fat_binary);
  the<Registry>().modules[handle].fat_binary = fat_binary;
  return handle;
}

void __wrap___cudaRegisterFunction(void** handle, const char* host_function, char* device_function,
                                   const char* name, int thread_limit, uint3* thread, uint3* block,
                                   dim3* block_size, dim3* grid_size, int* warp_size) {
  __real___cudaRegisterFunction(handle, host_function, device_function, name, thread_limit, thread,
                                block, block_size, grid_size, warp_size);
  the<Registry>().functions[host_function] = {&the<Registry>().modules[handle], name};
}

void __wrap___cudaRegisterVar(void** handle, char* host_variable, char* device_variable,
                              const char* name, int external, size_t bytes, int constant,
                              int global) {
  __real___cudaRegisterVar(handle, host_variable, device_variable, name, external, bytes, constant,
                           global);
  the<Registry>().variables[host_variable] = {&the<Registry>().modules[handle], name, bytes};
}

void __wrap___cudaRegisterManagedVar(void** handle, void** host_pointer, char* device_variable,
                                     const char* name, int external, size_t bytes, int constant,
                                     int global) {
  __real___cudaRegisterManagedVar(handle, host_pointer, device_variable, name, external, bytes,
                                  constant, global);
  the<Registry>().modules[handle].managed.push_back({host_pointer, name});
}

/// Called when host code first touches a managed variable.
char __wrap___cudaInitModule(void** handle) {
  const std::scoped_lock lock(context().mutex);
  try {
    if (!simulating()) return __real___cudaInitModule(handle);
    load(the<Registry>().modules[handle]);
    return 1;
  } catch (const std::exception& error) {
    end_program(error.what());
  }
}
}

}  // namespace sim::runtime
