// Copies and memsets.

#include <cstring>
#include <vector>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/memory.hpp"
#include "sim/runtime/registry.hpp"

namespace sim::runtime {
namespace {

/// One end of a copy: rows of bytes, in slices.
struct Rows {
  std::byte* first = nullptr;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  bool on_device = false;  ///< Only the device can reach it.

  std::byte* row(std::size_t y, std::size_t z) const { return first + y * pitch + z * slice_pitch; }
};

/// Checks that the rows lie in one allocation. Only a host's end may be plain host memory.
Rows checked_rows(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent,
                  bool must_be_allocated) {
  require(memory.ptr != nullptr);
  require(extent.width <= memory.pitch || extent.height == 1, cudaErrorInvalidPitchValue);
  Rows rows = {static_cast<std::byte*>(memory.ptr), memory.pitch, memory.pitch * memory.ysize};
  rows.first = rows.row(corner.y, corner.z) + corner.x;
  const cudaMemoryType type = memory_type(rows.first);
  rows.on_device = type == cudaMemoryTypeDevice;
  if (type == cudaMemoryTypeUnregistered && !must_be_allocated) return rows;
  const Region region = device().find(address_of(rows.first));
  const Address last_row = address_of(rows.row(extent.height - 1, extent.depth - 1));
  require(extent.width <= region.bytes && last_row - region.address <= region.bytes - extent.width);
  return rows;
}

void copy_row(const Rows& to, const Rows& from, std::size_t y, std::size_t z, std::size_t bytes) {
  if (to.on_device && from.on_device) {
    device().copy(address_of(to.row(y, z)), address_of(from.row(y, z)), bytes);
  } else if (to.on_device) {
    device().write(address_of(to.row(y, z)), {from.row(y, z), bytes});
  } else if (from.on_device) {
    device().read({to.row(y, z), bytes}, address_of(from.row(y, z)));
  } else {
    std::memmove(to.row(y, z), from.row(y, z), bytes);
  }
}

Task copy_2d_task(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t height, cudaMemcpyKind kind) {
  cudaMemcpy3DParms copy{};
  copy.dstPtr = {to, to_pitch, width, height};
  copy.srcPtr = {const_cast<void*>(from), from_pitch, width, height};
  copy.extent = {width, height, 1};
  copy.kind = kind;
  return copy_task(copy);
}

std::byte* inside_variable(const void* symbol, size_t offset, size_t bytes) {
  const Region variable = variable_at(symbol);
  require(bytes <= variable.bytes && offset <= variable.bytes - bytes);
  return pointer_to(variable.address + offset);
}

}  // namespace

Task copy_task(const cudaMemcpy3DParms& copy) {
  if (copy.srcArray != nullptr || copy.dstArray != nullptr) unsupported("A cudaArray");
  require(copy.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const cudaExtent extent = copy.extent;
  const std::uint64_t bytes = extent.width * extent.height * extent.depth;
  if (bytes == 0) return {.type = cudaGraphNodeTypeMemcpy};
  const bool within = copy.kind == cudaMemcpyDeviceToDevice;
  const Rows to =
      checked_rows(copy.dstPtr, copy.dstPos, extent, within || copy.kind == cudaMemcpyHostToDevice);
  const Rows from =
      checked_rows(copy.srcPtr, copy.srcPos, extent, within || copy.kind == cudaMemcpyDeviceToHost);
  const auto kind = to.on_device && from.on_device ? OperationKind::copy : OperationKind::transfer;
  return {cudaGraphNodeTypeMemcpy, [=](bool from_graph) {
            for (std::size_t z = 0; z < extent.depth; ++z) {
              for (std::size_t y = 0; y < extent.height; ++y)
                copy_row(to, from, y, z, extent.width);
            }
            note({.kind = kind, .from_graph = from_graph, .bytes = bytes});
          }};
}

Task copy_task(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy_2d_task(to, bytes, from, bytes, bytes, 1, kind);
}

Task fill_task(const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  const std::size_t width = fill.width * fill.elementSize;
  if (width == 0 || fill.height == 0) return {.type = cudaGraphNodeTypeMemset};
  const Rows rows = checked_rows({fill.dst, fill.pitch, 0, 0}, {}, {width, fill.height, 1}, true);
  std::vector<std::byte> pattern(fill.elementSize == 1 ? 0 : width);
  for (std::size_t at = 0; at < pattern.size(); at += fill.elementSize) {
    std::memcpy(&pattern[at], &fill.value, fill.elementSize);
  }
  return {cudaGraphNodeTypeMemset, [=](bool from_graph) {
            for (std::size_t y = 0; y < fill.height; ++y) {
              const Address row = address_of(rows.row(y, 0));
              pattern.empty() ? device().fill(row, static_cast<std::byte>(fill.value), width)
                              : device().write(row, pattern);
            }
            note({OperationKind::fill, from_graph, width * fill.height});
          }};
}

SIMULATED(cudaMemcpyAsync)(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                           cudaStream_t stream) {
  submit(stream, copy_task(to, from, bytes, kind));
}

SIMULATED(cudaMemcpy)(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  synchronize();
  submit(nullptr, copy_task(to, from, bytes, kind));
}

SIMULATED(cudaMemcpy2DAsync)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                             size_t width, size_t height, cudaMemcpyKind kind,
                             cudaStream_t stream) {
  submit(stream, copy_2d_task(to, to_pitch, from, from_pitch, width, height, kind));
}

SIMULATED(cudaMemcpy2D)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                        size_t width, size_t height, cudaMemcpyKind kind) {
  synchronize();
  submit(nullptr, copy_2d_task(to, to_pitch, from, from_pitch, width, height, kind));
}

SIMULATED(cudaMemcpyToSymbolAsync)(const void* symbol, const void* from, size_t bytes,
                                   size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  submit(stream, copy_task(inside_variable(symbol, offset, bytes), from, bytes, kind));
}

SIMULATED(cudaMemcpyToSymbol)(const void* symbol, const void* from, size_t bytes, size_t offset,
                              cudaMemcpyKind kind) {
  simulated_cudaMemcpy(inside_variable(symbol, offset, bytes), from, bytes, kind);
}

SIMULATED(cudaMemcpyFromSymbolAsync)(void* to, const void* symbol, size_t bytes, size_t offset,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  submit(stream, copy_task(to, inside_variable(symbol, offset, bytes), bytes, kind));
}

SIMULATED(cudaMemcpyFromSymbol)(void* to, const void* symbol, size_t bytes, size_t offset,
                                cudaMemcpyKind kind) {
  simulated_cudaMemcpy(to, inside_variable(symbol, offset, bytes), bytes, kind);
}

SIMULATED(cudaGetSymbolAddress)(void** pointer, const void* symbol) {
  checked(pointer) = inside_variable(symbol, 0, 0);
}

SIMULATED(cudaGetSymbolSize)(size_t* bytes, const void* symbol) {
  checked(bytes) = variable_at(symbol).bytes;
}

SIMULATED(cudaMemset2DAsync)(void* to, size_t pitch, int value, size_t width, size_t height,
                             cudaStream_t stream) {
  submit(stream, fill_task({to, pitch, static_cast<unsigned>(value), 1, width, height}));
}

SIMULATED(cudaMemset2D)(void* to, size_t pitch, int value, size_t width, size_t height) {
  simulated_cudaMemset2DAsync(to, pitch, value, width, height, nullptr);
}

SIMULATED(cudaMemsetAsync)(void* to, int value, size_t bytes, cudaStream_t stream) {
  simulated_cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

SIMULATED(cudaMemset)(void* to, int value, size_t bytes) {
  simulated_cudaMemsetAsync(to, value, bytes, nullptr);
}

}  // namespace sim::runtime
