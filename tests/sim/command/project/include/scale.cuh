#pragma once

extern __device__ int factor;
__device__ int scaled(int value);

/// Both files get a copy of this, and the device's linker keeps one.
template <class T>
__device__ __noinline__ T twice(T value) {
  return value + value;
}
