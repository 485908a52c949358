#include "sim/runtime/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/runtime/context.hpp"
#include "sim/runtime/registry.hpp"

namespace sim::runtime {

std::string argument_text(const void* memory) {
  if (memory == nullptr) return "nullptr";
  if (const std::string name = name_behind(memory); !name.empty()) return name;
  if (const Allocation* allocation = context().allocations.holding(address_of(memory))) {
    if (!allocation->host_can_touch()) return "device pointer";
    return allocation->type == cudaMemoryTypeManaged ? "managed pointer" : "pinned pointer";
  }
  if (context().allocations.once_holding(address_of(memory)) != nullptr) return "freed pointer";
  if (is_mapped(address_of(memory))) return "host pointer";
  return device().find(address_of(memory)).bytes > 0 ? "device pointer" : "stray pointer";
}

std::string argument_text(cudaMemcpyKind kind) {
  constexpr const char* names[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice",
                                   "Default"};
  const auto index = static_cast<unsigned>(kind);
  return index < std::size(names) ? fmt::format("cudaMemcpy{}", names[index])
                                  : std::to_string(index);
}

std::string argument_text(dim3 size) {
  if (size.z != 1) return fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("dim3({}, {})", size.x, size.y) : std::to_string(size.x);
}

std::string& described_arguments() {
  static std::string& text = *new std::string;
  return text;
}

void join_arguments(std::initializer_list<std::string> texts) {
  described_arguments() = fmt::format("{}", fmt::join(texts.begin(), texts.end(), ", "));
}

}  // namespace sim::runtime
