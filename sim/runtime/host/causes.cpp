#include "sim/runtime/host/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace sim::runtime {
namespace {

/// A word among a launch's arguments.
struct Word {
  std::uint64_t value = 0;
  std::size_t argument = 0;  ///< From 1.
  bool is_whole_argument = false;
};

std::vector<Word> words_of(const LaunchCall& call, std::uint32_t bytes) {
  std::vector<Word> words;
  const std::byte* next = call.launch.arguments.data();
  for (std::size_t i = 0; i < call.parameter_sizes.size(); next += call.parameter_sizes[i++]) {
    for (std::uint32_t at = 0; at + bytes <= call.parameter_sizes[i]; at += bytes) {
      Word& word = words.emplace_back(Word{0, i + 1, call.parameter_sizes[i] == bytes});
      std::memcpy(&word.value, next + at, bytes);
    }
  }
  return words;
}

/// Whether the kernel was told this number, or the sides of a rectangle with that many elements.
bool is_told(const LaunchCall& call, std::uint64_t count) {
  std::vector<Word> numbers = words_of(call, 4);
  numbers.resize(std::min<std::size_t>(numbers.size(), 64));
  return std::ranges::any_of(numbers, [&](const Word& a) {
    return a.value == count ||
           std::ranges::any_of(numbers, [&](const Word& b) { return a.value * b.value == count; });
  });
}

void blame(Hazard& hazard, CallSite site, std::string role, std::string advice) {
  hazard.other = site.line();
  hazard.other_role = std::move(role);
  hazard.advice = std::move(advice);
}

/// Blames the launch if the kernel followed a pointer to the host's own memory.
bool blame_host_pointer(Hazard& hazard, const LaunchCall& call, Allocations& allocations) {
  const Address address = hazard.touched.address;
  Word base;  // The argument that the address was most likely worked out from.
  for (const Word& word : words_of(call, 8)) {
    if (word.value <= address && word.value > base.value && address - word.value < 1U << 30)
      base = word;
  }
  const Address pointer = base.argument == 0 ? address : base.value;
  const Allocation* near = allocations.nearest(pointer);
  if (near != nullptr && pointer - near->region.address < near->region.bytes + page_bytes())
    return false;
  if (!is_mapped(pointer)) return false;

  std::string advice =
      "This is a host pointer that the kernel found in device memory. Copying a struct or an array "
      "of pointers does not copy what they point to: give each its own cudaMalloc and cudaMemcpy, "
      "and store the device's pointers in it.";
  if (base.is_whole_argument) {
    advice = fmt::format(
        "Argument {} is a host pointer, which a kernel cannot follow. Pass the pointer that "
        "cudaMalloc gave (itself, not its address), and copy the values there first.",
        base.argument);
  } else if (base.argument != 0) {
    advice = fmt::format(
        "Argument {} is a struct with a host pointer inside, which a kernel cannot follow. Put the "
        "pointer that cudaMalloc gave into the struct, and copy the values there first.",
        base.argument);
  }
  blame(hazard, call.site, "launched here", advice);
  return true;
}

void blame_size(Hazard& hazard, const LaunchCall& call, const Allocation& allocation) {
  const std::uint64_t bytes = allocation.region.bytes;
  const std::uint64_t each = hazard.touched.bytes;
  const std::uint64_t threads = call.launch.grid.count() * call.launch.block.count();
  const bool is_just_past = hazard.touched.address - allocation.region.address < threads * each;
  if (each > 1 && (is_told(call, bytes) || bytes == threads) && !is_told(call, bytes / each)) {
    blame(hazard, allocation.allocated, "allocated here",
          fmt::format("The size, {}, looks like a count of elements, but an allocation is measured "
                      "in bytes: multiply it by sizeof the element, which is {}.",
                      bytes, each));
  } else if (threads > bytes / each && threads - (bytes / each) < call.launch.block.count() &&
             is_just_past) {
    hazard.advice = fmt::format(
        "The launch has {} threads for {} elements, so the last ones have none: check the index "
        "first, as in `if (i < n)`.",
        threads, bytes / each);
  }
}

void explain_out_of_bounds(Hazard& hazard, const LaunchCall& call, Allocations& allocations,
                           const std::string& variable) {
  const Address address = hazard.touched.address;
  if (const Allocation* freed = allocations.once_holding(address)) {
    blame(hazard, freed->freed, "freed here",
          "The memory was freed before this launch. Free it after its last use; a destructor frees "
          "it early if its object was copied, as when it is passed by value.");
    hazard.related.push_back({freed->allocated.line(), "allocated here"});
  } else if (!variable.empty()) {
    blame(hazard, call.site, "launched here",
          fmt::format("In host code, the device variable `{}` is only a stand-in. Name it in the "
                      "kernel, or pass the address that cudaGetSymbolAddress gives.",
                      variable));
  } else if (!blame_host_pointer(hazard, call, allocations)) {
    const Allocation* allocation = allocations.nearest(address);
    if (allocation == nullptr) return;
    if (address >= allocation->region.address) blame_size(hazard, call, *allocation);
    hazard.related.push_back({allocation->allocated.line(), "allocated here"});
  }
}

}  // namespace

std::optional<std::uint64_t> missing_factor(std::uint64_t size, std::uint64_t whole) {
  for (const std::uint64_t factor : {4, 8, 12, 16}) {
    if (size * factor == whole) return factor;
  }
  return std::nullopt;
}

std::string describe(const Allocation& allocation) {
  const std::uint64_t bytes = allocation.region.bytes;
  if (!allocation.host_can_touch()) return fmt::format("an allocation of {} bytes", bytes);
  return fmt::format("{} bytes of {} memory", bytes,
                     allocation.type == cudaMemoryTypeManaged ? "managed" : "pinned");
}

void blame_writer(Hazard& hazard, const Allocation& allocation, Address unwritten) {
  const auto& [site, what, written, threads] = allocation.writer;
  const std::uint64_t bytes = allocation.region.bytes;
  hazard.related.push_back({allocation.allocated.line(), "allocated here"});
  if (!site) return;
  const bool stops_short =
      written.address == allocation.region.address && unwritten >= written.end();
  std::string advice = fmt::format("The {} wrote only a part of the {} bytes.", what, bytes);
  if (std::string_view(what) == "kernel") {
    if (stops_short && written.bytes % threads == 0) {
      const std::uint64_t each = written.bytes / threads;
      advice = fmt::format(
          "The launch has {} threads, and if each writes {} bytes, the last {} values have no "
          "thread. Round the number of blocks up, as in (n + threads - 1) / threads.",
          threads, each, (bytes - written.bytes + each - 1) / each);
    }
  } else if (!stops_short) {
 advice += " If the rows have a pitch, step from one to the next by that, in bytes.";
} else {
    advice =
        fmt::format("The {} covers only the first {} bytes of {}.", what, written.bytes, bytes);
    const auto factor = missing_factor(written.bytes, bytes);
    if (written.bytes == sizeof(void*)) {
      advice += " That is sizeof a pointer: give it the size of the array, in bytes.";
    } else if (factor) {
      advice += fmt::format(
          " Its size looks like a count of elements, but it takes bytes: multiply "
          "it by sizeof the element, which would be {}.",
          *factor);
    } else {
      advice += " Make it cover all that is read.";
    }
  }
  blame(hazard, site, fmt::format("this {} wrote only a part", what), advice);
}

void add_cause(Hazard& hazard, const LaunchCall& call, Allocations& allocations,
               const std::string& variable) {
  const Address address = hazard.touched.address;
  if (hazard.kind == HazardKind::out_of_bounds) {
    explain_out_of_bounds(hazard, call, allocations, variable);
  } else if (const Allocation* allocation = allocations.holding(address);
             allocation != nullptr && hazard.kind == HazardKind::uninitialised_read) {
    blame_writer(hazard, *allocation, address);
  }
  hazard.related.push_back({call.site.line(), "launched here"});
}

}  // namespace sim::runtime
