// The choice between the GPU and the simulator.

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <stdexcept>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/registry.hpp"
#include "sim/runtime/session.hpp"

#define REAL(call) REAL_SYMBOL(call)
#define REAL_SYMBOL(call) __real_##call
extern "C" {
decltype(cudaDriverGetVersion) REAL(cudaDriverGetVersion);
decltype(cudaFuncGetAttributes) REAL(cudaFuncGetAttributes);
decltype(cudaGetDeviceProperties) REAL(cudaGetDeviceProperties);
decltype(cudaInitDevice) REAL(cudaInitDevice);
}

namespace sim {
namespace {

struct Choice {
  std::atomic<DeviceChoice> device = DeviceChoice::automatic;  ///< Until it is settled.
  std::string description;
};

/// What became of an attempt to use the GPU: its name, or why it does not work.
struct Probe {
  bool works = false;
  std::string text;
};

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Probe probe_gpu() {
  int driver = 0;
  REAL(cudaDriverGetVersion)(&driver);
  if (driver == 0) return {false, "no NVIDIA driver found"};
  Probe old_driver = {
      false, fmt::format("the NVIDIA driver is for CUDA {}, too old for this build with CUDA {}",
                         version_text(driver), version_text(CUDART_VERSION))};

  cudaDeviceProp card{};
  cudaError_t status = REAL(cudaGetDeviceProperties)(&card, 0);
  if (status == cudaErrorNoDevice) return {false, "no GPU found"};
  if (status == cudaErrorInsufficientDriver) return old_driver;
  if (status != cudaSuccess) return {false, cudaGetErrorString(status)};

  const std::string name = fmt::format("{} (sm_{}{})", card.name, card.major, card.minor);
  status = REAL(cudaInitDevice)(0, 0, 0);
  if (const void* kernel = runtime::any_kernel(); status == cudaSuccess && kernel != nullptr) {
    cudaFuncAttributes attributes{};
    status = REAL(cudaFuncGetAttributes)(&attributes, kernel);
  }
  if (status == cudaErrorUnsupportedPtxVersion) return old_driver;
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    return {false, "this build has no code for the " + name};
  }
  if (status != cudaSuccess) return {false, name + ": " + cudaGetErrorString(status)};
  return {true, name};
}

void settle(Choice& choice, DeviceChoice wanted) {
  Probe probe = {false, "as asked"};
  const char* variable = std::getenv("WARPLOOPS_DEVICE");
  if (wanted == DeviceChoice::automatic && variable != nullptr && *variable != '\0') {
    wanted = parse_device_choice(variable);
    probe.text = "as WARPLOOPS_DEVICE asks";
  }
  if (wanted != DeviceChoice::sim) probe = probe_gpu();
  if (wanted == DeviceChoice::gpu && !probe.works) {
    throw std::runtime_error("the GPU was asked for, but cannot be used: " + probe.text);
  }
  // Even cudaGetErrorString would start NVIDIA's runtime on a card, and that points the program's
  // managed variables at its own memory, away from the simulator's.
  if (!probe.works) setenv("CUDA_VISIBLE_DEVICES", "", 1);
  choice.description = probe.works ? probe.text : "simulator (" + probe.text + ")";
  choice.device = probe.works ? DeviceChoice::gpu : DeviceChoice::sim;
}

}  // namespace

DeviceChoice parse_device_choice(std::string_view text) {
  if (text == "auto") return DeviceChoice::automatic;
  if (text == "gpu") return DeviceChoice::gpu;
  if (text == "sim") return DeviceChoice::sim;
  throw std::invalid_argument(fmt::format("'{}' is no device: use auto, gpu or sim", text));
}

void choose_device(DeviceChoice choice) {
  const std::scoped_lock lock(runtime::context().mutex);
  auto& chosen = runtime::the<Choice>();
  if (chosen.device == DeviceChoice::automatic) settle(chosen, choice);
  if (choice != DeviceChoice::automatic && choice != chosen.device) {
    throw std::runtime_error("this process already runs on the " + chosen.description);
  }
}

bool simulating() {
  const auto& chosen = runtime::the<Choice>();
  if (chosen.device == DeviceChoice::automatic) choose_device(DeviceChoice::automatic);
  return chosen.device == DeviceChoice::sim;
}

std::string device_description() {
  choose_device(DeviceChoice::automatic);
  return runtime::the<Choice>().description;
}

}  // namespace sim
