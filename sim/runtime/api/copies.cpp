// Copies. Which of them the host waits for is as "API synchronization behavior" in the runtime's
// manual has it.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "sim/runtime/api/rows.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/host/causes.hpp"
#include "sim/runtime/memory.hpp"
#include "sim/runtime/registry.hpp"

namespace sim::runtime {
namespace {

/// Why an end that is host memory does not fit the direction, which says that it is the device's.
const char* why_not_host(const void* other_end, bool is_destination) {
  if (memory_type(other_end) == cudaMemoryTypeUnregistered) {
    return "Both ends are host memory. For the device's end, give the pointer that cudaMalloc set, "
           "not that pointer's address.";
  }
  return is_destination
             ? "The destination, which comes first, is on the host, and the source is on the "
               "device. Say cudaMemcpyDeviceToHost, or swap the two pointers."
             : "The destination, which comes first, is on the device, and the source is on the "
               "host. Say cudaMemcpyHostToDevice, or swap the two pointers.";
}

void copy_row(const Rows& to, const Rows& from, std::size_t y, std::size_t z) {
  const std::size_t bytes = to.extent.width;
  if (to.on_device() && from.type != cudaMemoryTypeUnregistered) {
    device().copy(address_of(to.row(y, z)), address_of(from.row(y, z)), bytes);
  } else if (to.on_device()) {
    device().write(address_of(to.row(y, z)), {from.row(y, z), bytes});
  } else if (from.on_device()) {
    device().read({to.row(y, z), bytes}, address_of(from.row(y, z)));
  } else {
    std::memmove(to.row(y, z), from.row(y, z), bytes);
  }
}

/// Notes a copy to the host of values that nothing has written, or of suspiciously few.
void check_copy_back(Region source, CallSite site) {
  const Allocation* allocation = context().allocations.holding(source.address);
  if (allocation == nullptr || !wants_notes() || !device().options().checks) return;
  std::vector<Region> gaps = device().unwritten(source);
  // Shorter ones between values are the padding in structs.
  std::erase_if(gaps, [&](Region gap) { return gap.bytes < (gaps.size() > 1 ? 8 : 1); });
  Hazard note = {.kind = HazardKind::partial_copy, .source = site.line()};
  if (!gaps.empty()) {
    std::uint64_t unwritten = 0;
    for (const Region& gap : gaps) unwritten += gap.bytes;
    const bool is_tail =
        gaps.size() == 1 && gaps[0].end() == source.end() && unwritten < source.bytes;
    note.message =
        fmt::format("{}{} of the {} bytes that are copied to the host were never written.",
                    is_tail ? "The last " : "", unwritten, source.bytes);
    note.advice = "No kernel or copy has written to this allocation.";
    blame_writer(note, *allocation, gaps[0].address);
    report(note, Level::note);
  } else if (const auto factor = missing_factor(source.bytes, allocation->region.bytes);
             (factor == 4U || factor == 8U) && source.bytes > sizeof(double) &&
             allocation->writer.region == allocation->region &&
             allocation->writer.threads >= source.bytes &&
             source.address == allocation->region.address) {
    note.message = fmt::format("The copy takes only the first {} of {} bytes.", source.bytes,
                               allocation->region.bytes);
    note.advice =
        "Its size looks like a count of elements, but it takes bytes: multiply it by "
        "sizeof the element.";
    report(note, Level::note);
  }
}

void copy_and_wait(const cudaMemcpy3DParms& copy, cudaStream_t stream, bool is_synchronous) {
  require_no_fault();
  const Moment before = next_turn(stream);
  submit(stream, copy_task(copy, is_synchronous));
  if (is_capturing(stream)) return;
  const cudaMemoryType to = memory_type(copy.dstPtr.ptr);
  const cudaMemoryType from = memory_type(copy.srcPtr.ptr);
  const auto is_hosts = [](cudaMemoryType type) {
    return type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeHost;
  };
  if (to == cudaMemoryTypeUnregistered || (is_hosts(to) && is_hosts(from))) {
    wait_for(next_turn(stream));
  } else if (is_synchronous && to == cudaMemoryTypeDevice && from == cudaMemoryTypeUnregistered) {
    wait_for(before);
  } else if (is_synchronous && (to != cudaMemoryTypeDevice || from != cudaMemoryTypeDevice)) {
    wait_for(next_turn(stream));
  }
}

cudaMemcpy3DParms rectangle(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, cudaMemcpyKind kind) {
  cudaMemcpy3DParms copy{};
  copy.dstPtr = {to, to_pitch, width, height};
  copy.srcPtr = {const_cast<void*>(from), from_pitch, width, height};
  copy.extent = {width, height, 1};
  copy.kind = kind;
  return copy;
}

std::byte* inside_variable(const void* symbol, size_t offset, size_t bytes) {
  const Region variable = variable_at(symbol);
  if (bytes > variable.bytes || offset > variable.bytes - bytes) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("The variable has only {} bytes.", variable.bytes)};
  }
  return pointer_to(variable.address + offset);
}

/// `usual` is the direction between the variable and the host.
cudaMemcpyKind with_variable(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection,
          "The variable is on the device. Leave the direction out.");
  return kind;
}

}  // namespace

Task copy_task(const cudaMemcpy3DParms& copy, bool is_synchronous) {
  if (copy.srcArray != nullptr || copy.dstArray != nullptr) unsupported("A cudaArray");
  require(copy.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const cudaExtent extent = copy.extent;
  const std::uint64_t bytes = extent.width * extent.height * extent.depth;
  if (bytes == 0) return {.type = cudaGraphNodeTypeMemcpy};
  const auto is_on_device = [&](cudaMemcpyKind kind) {
    return copy.kind == kind || copy.kind == cudaMemcpyDeviceToDevice;
  };
  const Rows to(
      copy.dstPtr, copy.dstPos, extent, "destination",
      is_on_device(cudaMemcpyHostToDevice) ? why_not_host(copy.srcPtr.ptr, true) : nullptr);
  const Rows from(
      copy.srcPtr, copy.srcPos, extent, "source",
      is_on_device(cudaMemcpyDeviceToHost) ? why_not_host(copy.dstPtr.ptr, false) : nullptr);

  Job job = {"the copy", call_site()};
  job.footprint.regions[Footprint::read] = from.regions();
  job.footprint.regions[Footprint::written] = to.regions();
  job.is_nearly_done = is_synchronous && from.type == cudaMemoryTypeUnregistered;
  const bool is_within = to.on_device() && from.on_device();
  const Engine engine = to.on_device() ? Engine::to_device : Engine::to_host;
  return {cudaGraphNodeTypeMemcpy, [=](Turn turn) {
            for (std::size_t z = 0; z < extent.depth; ++z) {
              for (std::size_t y = 0; y < extent.height; ++y) copy_row(to, from, y, z);
            }
            if (from.on_device() && !to.on_device() && bytes == extent.width) {
              check_copy_back({address_of(from.first), bytes}, job.site);
            }
            record(
                job,
                {.kind = is_within ? OperationKind::copy : OperationKind::transfer, .bytes = bytes},
                is_within ? Engine::compute : engine, turn);
          }};
}

Task copy_task(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy_task(rectangle(to, bytes, from, bytes, bytes, 1, kind));
}

SIMULATED(cudaMemcpy3DAsync)(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  copy_and_wait(checked(copy), stream, false);
}

SIMULATED(cudaMemcpy3D)(const cudaMemcpy3DParms* copy) {
  copy_and_wait(checked(copy), nullptr, true);
}

SIMULATED(cudaMemcpy2DAsync)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                             size_t width, size_t height, cudaMemcpyKind kind,
                             cudaStream_t stream) {
  copy_and_wait(rectangle(to, to_pitch, from, from_pitch, width, height, kind), stream, false);
}

SIMULATED(cudaMemcpy2D)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                        size_t width, size_t height, cudaMemcpyKind kind) {
  copy_and_wait(rectangle(to, to_pitch, from, from_pitch, width, height, kind), nullptr, true);
}

SIMULATED(cudaMemcpyAsync)(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                           cudaStream_t stream) {
  simulated_cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

SIMULATED(cudaMemcpy)(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  simulated_cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

SIMULATED(cudaMemcpyToSymbolAsync)(const void* symbol, const void* from, size_t bytes,
                                   size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  simulated_cudaMemcpyAsync(inside_variable(symbol, offset, bytes), from, bytes,
                            with_variable(kind, cudaMemcpyHostToDevice), stream);
}

SIMULATED(cudaMemcpyToSymbol)(const void* symbol, const void* from, size_t bytes, size_t offset,
                              cudaMemcpyKind kind) {
  simulated_cudaMemcpy(inside_variable(symbol, offset, bytes), from, bytes,
                       with_variable(kind, cudaMemcpyHostToDevice));
}

SIMULATED(cudaMemcpyFromSymbolAsync)(void* to, const void* symbol, size_t bytes, size_t offset,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  simulated_cudaMemcpyAsync(to, inside_variable(symbol, offset, bytes), bytes,
                            with_variable(kind, cudaMemcpyDeviceToHost), stream);
}

SIMULATED(cudaMemcpyFromSymbol)(void* to, const void* symbol, size_t bytes, size_t offset,
                                cudaMemcpyKind kind) {
  simulated_cudaMemcpy(to, inside_variable(symbol, offset, bytes), bytes,
                       with_variable(kind, cudaMemcpyDeviceToHost));
}

SIMULATED(cudaGetSymbolAddress)(void** pointer, const void* symbol) {
  checked(pointer) = inside_variable(symbol, 0, 0);
}

SIMULATED(cudaGetSymbolSize)(size_t* bytes, const void* symbol) {
  checked(bytes) = variable_at(symbol).bytes;
}

}  // namespace sim::runtime
