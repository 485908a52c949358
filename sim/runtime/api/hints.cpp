// Calls that only ask for speed. A GPU is free to ignore them, and the simulator does.

#include "sim/runtime/api/streams.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {

SIMULATED(cudaStreamSetAttribute)(cudaStream_t stream, cudaStreamAttrID name,
                                  const cudaStreamAttrValue* value) {
  stream_at(stream).attributes[name] = checked(value);
}

SIMULATED(cudaStreamGetAttribute)(cudaStream_t stream, cudaStreamAttrID name,
                                  cudaStreamAttrValue* value) {
  checked(value) = stream_at(stream).attributes[name];
}

SIMULATED(cudaCtxResetPersistingL2Cache)() { require_no_fault(); }

}  // namespace sim::runtime
