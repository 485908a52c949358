#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sim/device.hpp"
#include "sim/runtime/arguments.hpp"

namespace sim::runtime {

/// Thrown by a simulated call, which then returns `error`.
struct Failure {
  cudaError_t error;
  std::string cause = {};  ///< In sentences, with the cure.
  std::vector<Mention> related = {};
  std::string call = {};  ///< As the program wrote it, if not by the name of the call.
};

/// Thrown by a simulated call that has not failed, but returns this: "not ready", or the last
/// error.
struct Answer {
  cudaError_t error;
};

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue,
                    const char* cause = "") {
  if (!condition) throw Failure{error, cause};
}

inline void require(bool condition, const char* cause) {
  require(condition, cudaErrorInvalidValue, cause);
}

/// What a pointer argument leads to. Null is an invalid value, as on a GPU.
template <class T>
T& checked(T* pointer) {
  require(pointer != nullptr,
          "A pointer is null. For a result, pass a variable's address, with &.");
  return *pointer;
}

/// The objects behind one type of the runtime's opaque handles.
template <class Handle, class Object>
class Handles {
 public:
  /// Hands out a new object.
  Handle add(Object object = {}) {
    auto owned = std::make_unique<Object>(std::move(object));
    auto* handle = reinterpret_cast<Handle>(owned.get());
    objects_[handle] = std::move(owned);
    return handle;
  }

  Object& operator[](Handle handle) {
    require(objects_.contains(handle), cudaErrorInvalidResourceHandle,
            "The stream, event or graph was never created, or has been destroyed.");
    return *objects_[handle];
  }

  void remove(Handle handle) {
    (*this)[handle];
    objects_.erase(handle);
  }

  auto begin() { return objects_.begin(); }
  auto end() { return objects_.end(); }

 private:
  std::map<Handle, std::unique_ptr<Object>> objects_;
};

/// The type of a function with the parameters of another, and no result.
template <class Result, class... Parameters>
auto without_result(Result (*)(Parameters...)) -> void (*)(Parameters...);

}  // namespace sim::runtime

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Begins the simulator's version of a runtime call: `SIMULATED(cudaFree)(void* memory) { ... }`.
/// That is all it takes to support one. The compiler checks the parameters against the toolkit's
/// header. The body returns nothing; to fail, it throws `Failure` or `sim::Error`.
#define SIMULATED(call) SIMULATED_SYMBOL(call)
// A second macro, because the header may rename a call: `cudaGetDeviceProperties_v2`.
#define SIMULATED_SYMBOL(call)                                                       \
  extern "C" std::remove_pointer_t<decltype(sim::runtime::without_result(::call))>   \
      simulated_##call;                                                              \
  extern "C" decltype(&simulated_##call) const describe_##call = describe_arguments; \
  extern "C" void simulated_##call
// NOLINTEND(bugprone-macro-parentheses)
