#include <cuda_runtime_api.h>

int fetch(const int* on_device) {
  int value = 0;
  cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
