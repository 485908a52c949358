// Kernels that are given the wrong memory, or too little of it.

#include <algorithm>

#include "sim/cures/mistake.cuh"

MISTAKE(host_array_to_kernel, "out-of-bounds", "Argument 1 is a host pointer") {
  const Ints values(8);
  int host[8] = {};
  add<<<1, 8>>>(cured ? values : host, 8, 1);  // host_array_to_kernel
  return values.at(7) == 1;
}

struct Matrix {
  int width;
  int* values;
};

__global__ void mark_corner(int mark, Matrix matrix) { matrix.values[matrix.width - 1] = mark; }
__global__ void mark_corner_at(const Matrix* matrix) { matrix->values[matrix->width - 1] = 1; }

MISTAKE(host_pointer_in_struct, "out-of-bounds", "Argument 2 is a struct with a host pointer") {
  const Ints values(8);
  std::vector<int> host(8);
  mark_corner<<<1, 1>>>(1, {8, cured ? values : host.data()});  // host_pointer_in_struct
  return values.at(7) == 1;
}

MISTAKE(shallow_copy, "out-of-bounds", "does not copy what they point to") {
  const Ints values(8);
  const Ints room(sizeof(Matrix));
  std::vector<int> host(8);
  const Matrix matrix = {8, cured ? values : host.data()};
  cudaMemcpy(room, &matrix, sizeof matrix, cudaMemcpyHostToDevice);
  mark_corner_at<<<1, 1>>>(reinterpret_cast<Matrix*>(room + 0));  // shallow_copy
  return values.at(7) == 1;
}

__device__ int tally[4];

MISTAKE(variable_as_argument, "out-of-bounds", "cudaGetSymbolAddress") {
  void* address = tally;
  if (cured) cudaGetSymbolAddress(&address, tally);
  add<<<1, 4>>>(static_cast<int*>(address), 4, 1);  // variable_as_argument
  return cudaDeviceSynchronize() == cudaSuccess;
}

MISTAKE(use_after_free, "out-of-bounds", "Free it after its last use") {
  int* values = nullptr;
  cudaMalloc(&values, 32);       // use_after_free
  if (!cured) cudaFree(values);  // use_after_free
  number<<<1, 8>>>(values, 8);   // use_after_free
  return (cured ? cudaFree(values) : cudaDeviceSynchronize()) == cudaSuccess;
}

MISTAKE(allocation_in_elements, "out-of-bounds", "looks like a count of elements") {
  int* values = nullptr;
  cudaMalloc(&values, cured ? 1000 * sizeof(int) : 1000);  // allocation_in_elements
  number<<<4, 256>>>(values, 1000);
  return cudaFree(values) == cudaSuccess;
}

MISTAKE(no_guard, "out-of-bounds", "if (i < n)") {
  const Ints values(1000);
  number<<<4, 256>>>(values, cured ? 1000 : 1024);  // no_guard
  return values.at(999) == 999;
}

__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = thread_index();
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

MISTAKE(shared_size_in_elements, "out-of-bounds", "the count of elements times 4") {
  const Ints values(64);
  reverse<<<1, 64, cured ? 64 * 4 : 64>>>(values);  // shared_size_in_elements
  return values.at(0) == 63;
}

/// Adds 1 to 64 values, of which a copy or a memset has set so many bytes to 0.
template <class Clear>
bool add_after(Clear clear) {
  int* values = nullptr;
  std::vector<int> host(64);
  cudaMalloc(&values, 256);
  clear(values, host.data());
  add<<<1, 64>>>(values, 64, 1);
  cudaMemcpy(host.data(), values, 256, cudaMemcpyDeviceToHost);
  cudaFree(values);
  return std::ranges::count(host, 1) == 64;
}

MISTAKE(copy_in_elements, "uninitialised-read", "multiply it by sizeof the element") {
  return add_after([&](int* values, const int* host) {
    cudaMemcpy(values, host, cured ? 256 : 64, cudaMemcpyHostToDevice);  // copy_in_elements
  });
}

MISTAKE(sizeof_a_pointer, "uninitialised-read", "That is sizeof a pointer") {
  return add_after([&](int* values, const int*) {
    cudaMemset(values, 0, cured ? 256 : sizeof(void*));  // sizeof_a_pointer
  });
}

MISTAKE(managed_sum_not_cleared, "uninitialised-read", "set it to zero first") {
  int* sum = nullptr;
  cudaMallocManaged(&sum, sizeof(int));  // managed_sum_not_cleared
  if (cured) *sum = 0;
  add<<<1, 1>>>(sum, 1, 5);
  cudaDeviceSynchronize();
  const bool is_right = *sum == 5;
  cudaFree(sum);
  return is_right;
}

MISTAKE(managed_tail_never_written, "uninitialised-read", "Round the number of blocks up") {
  constexpr int count = 3000;
  int* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  number<<<(count + (cured ? 255 : 0)) / 256, 256>>>(values, count);  // managed_tail_never_written
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += values[i] != i ? 1 : 0;  // managed_tail_never_written
  cudaFree(values);
  return wrong == 0;
}

/// Numbers 100 values with so many blocks of 64, and copies so many bytes back.
bool number_and_copy_back(int blocks, std::size_t bytes) {
  int* values = nullptr;
  std::vector<int> host(100);
  cudaMalloc(&values, 400);
  number<<<blocks, 64>>>(values, 100);                             // tail_never_written
  cudaMemcpy(host.data(), values, bytes, cudaMemcpyDeviceToHost);  // copy_back_in_elements
  cudaFree(values);
  return host.back() == 99;
}

MISTAKE(tail_never_written, "note: partial-copy", "the last 36 values have no thread") {
  return number_and_copy_back(cured ? 2 : 1, 400);
}

MISTAKE(copy_back_in_elements, "note: partial-copy", "multiply it by sizeof the element") {
  return number_and_copy_back(2, cured ? 400 : 100);
}

template <int alignment>
__global__ void load_four(int* out) {
  __shared__ int first;
  __shared__ __align__(alignment) int tile[4];
  if (threadIdx.x == 4) first = out[0] + 1;
  if (threadIdx.x < 4) tile[threadIdx.x] = 2;
  __syncthreads();
  const int4 four = *reinterpret_cast<int4*>(tile + out[0]);  // shared_array_misaligned
  out[1 + threadIdx.x] = first + four.x + four.y + four.z + four.w;
}

MISTAKE(shared_array_misaligned, "misaligned", "alignas(16)") {
  const Ints out(9);
  (cured ? load_four<16> : load_four<4>)<<<1, 8>>>(out);
  return out.at(1) == 9;
}
