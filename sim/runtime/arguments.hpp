#pragma once

/// \file
/// A failed call's arguments, in words. Addresses would say little, and differ from run to run.

#include <cuda_runtime_api.h>

#include <initializer_list>
#include <string>
#include <type_traits>

namespace sim::runtime {

std::string argument_text(const void* memory);
std::string argument_text(cudaMemcpyKind kind);
std::string argument_text(dim3 size);

template <class T>
std::string argument_text(T value) {
  if constexpr (std::is_same_v<T, void*>) {
    return argument_text(static_cast<const void*>(value));
  } else if constexpr (std::is_pointer_v<T>) {
    return value == nullptr ? "0" : "...";
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<int>(value));
  } else {
    return "...";
  }
}

/// What `describe_arguments` last came to. That has to be called like a call of the runtime, so it
/// cannot return a string.
std::string& described_arguments();
void join_arguments(std::initializer_list<std::string> texts);

template <class... Parameters>
void describe_arguments(Parameters... values) {
  join_arguments({argument_text(values)...});
}

}  // namespace sim::runtime
