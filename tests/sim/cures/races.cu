// A race for each cure that a report can name. Every wait has a bound, so that a card can run them.

#include <cuda/atomic>

#include "sim/cures/mistake.cuh"

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

constexpr int patience = 100'000;

/// Runs one of two kernels on an array of zeros, and returns its first value.
static int first_after(bool cured, void (*right)(int*), void (*wrong)(int*), int blocks,
                       int threads) {
  const Ints values(1024);
  (cured ? right : wrong)<<<blocks, threads>>>(values);
  return values.at(0);
}
// NOLINTBEGIN(bugprone-macro-parentheses): a template in brackets takes no arguments
#define RUN(kernel, blocks, threads) \
  first_after(cured, kernel<true>, kernel<false>, blocks, threads)
// NOLINTEND(bugprone-macro-parentheses)

template <bool cured>
__global__ void swap_lanes(int* out) {
  __shared__ int lanes[32];
  lanes[threadIdx.x] = thread_index();  // lanes_not_in_step
  if (cured) __syncwarp();
  out[threadIdx.x] = lanes[threadIdx.x ^ 1];  // lanes_not_in_step
}
MISTAKE(lanes_not_in_step, "race", "put __syncwarp()") { return RUN(swap_lanes, 1, 32) == 1; }

template <bool cured>
__global__ void sum_tiles(int* out) {
  __shared__ int tile[128];
  int sum = 0;
  for (int round = 1; round <= 4; ++round) {
    tile[threadIdx.x] = round;  // one_barrier_per_tile
    __syncthreads();
    for (const int value : tile) sum += value;  // one_barrier_per_tile
    if (cured) __syncthreads();
  }
  out[threadIdx.x] = sum;
}
MISTAKE(one_barrier_per_tile, "race", "put __syncthreads()") {
  return RUN(sum_tiles, 1, 128) == 1280;
}

template <bool cured>
__global__ void sign(int* out) {
  out[cured ? threadIdx.x : 0] = thread_index() + 1;  // all_store_to_one_place
}
MISTAKE(all_store_to_one_place, "race", "a place of its own") { return RUN(sign, 1, 64) == 1; }

template <bool cured>
__global__ void count(int* out) {
  volatile int* total = out;
  if (cured) atomicAdd(out, 1);
  if (!cured) *total = *total + 1;  // volatile_update
}
MISTAKE(volatile_update, "race", "Make it one atomic") { return RUN(count, 64, 1) == 64; }

template <bool cured>
__global__ void clear_and_count(int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;  // cleared_without_barrier
  if (cured) __syncthreads();
  atomicAdd(&total, 1);  // cleared_without_barrier
  __syncthreads();
  out[threadIdx.x] = total;
}
MISTAKE(cleared_without_barrier, "race", "put __syncthreads()") {
  return RUN(clear_and_count, 1, 64) == 64;
}

__global__ void clear_and_add(int* out, bool clears, bool adds) {
  if (clears && thread_index() == 0) *out = 0;  // cleared_by_first_block
  __syncthreads();
  if (adds) atomicAdd(out, 1);  // cleared_by_first_block
}
MISTAKE(cleared_by_first_block, "race", "in a second launch") {
  const Ints out(1);
  clear_and_add<<<4, 64>>>(out, true, !cured);
  if (cured) clear_and_add<<<4, 64>>>(out, false, true);
  return out.at(0) == 256;
}

template <bool cured>
__global__ void tell_all(int* out) {
  __shared__ int value;
  if (threadIdx.x == 0) value = out[100] + 3;
  if (cured) __syncthreads();
  out[threadIdx.x] = value;
}
MISTAKE(broadcast_without_barrier, "race", "put __syncthreads()") {
  return RUN(tell_all, 1, 64) == 3;
}

template <bool cured>
__global__ void count_in_scope(int* out) {
  cured ? atomicAdd(out, 1) : atomicAdd_block(out, 1);  // scope_too_narrow
}
MISTAKE(scope_too_narrow, "race", "drop `_block`") { return RUN(count_in_scope, 8, 1) == 8; }

template <bool cured>
__global__ void claim(int* out) {
  const int owner = cured ? Flag(out[1]).load(cuda::memory_order_relaxed) : out[1];
  if (owner != 0) return;
  if (atomicCAS(&out[1], 0, thread_index() + 1) == 0) out[0] = 1;  // plain_read_beside_cas
}
MISTAKE(plain_read_beside_cas, "race", "Read it atomically too") { return RUN(claim, 4, 64) == 1; }

__global__ void scale(int* out, bool sets, bool reads) {
  if (sets && blockIdx.x == 0) out[1023] = 5;  // all_threads_of_one_block_store
  __syncthreads();
  if (reads) out[thread_index()] = out[1023];  // all_threads_of_one_block_store
}
MISTAKE(all_threads_of_one_block_store, "race", "in a second launch") {
  const Ints out(1024);
  scale<<<4, 128>>>(out, true, !cured);
  if (cured) scale<<<4, 128>>>(out, false, true);
  return out.at(511) == 5;
}

template <bool cured>
__global__ void poll(int* out) {
  if (blockIdx.x == 0) cured ? Flag(out[1]).store(1, cuda::memory_order_release) : void(out[1] = 1);
  int turns = 0;
  while ((cured ? Flag(out[1]).load(cuda::memory_order_acquire) : out[1]) == 0 &&
         turns < patience) {
    __nanosleep(10);
    ++turns;
  }
  if (blockIdx.x == 1) out[0] = turns < patience ? 1 : 0;
}
MISTAKE(plain_poll, "race", "Use cuda::atomic_ref on both sides") { return RUN(poll, 2, 1) == 1; }

/// Block 0 hands a `Data` to block 1, which checks it or copies it.
template <class Data, bool checks, bool sender_fences, bool receiver_fences>
__global__ void hand_over(int* out) {
  volatile int* flag = &out[32];
  Data* data = &out[64];
  if (blockIdx.x == 0) {
    *data = 42;
    if (sender_fences) __threadfence();
    *flag = 1;
    return;
  }
  for (int turn = 0; turn < patience; ++turn) {
    if (*flag == 0) continue;
    if (receiver_fences) __threadfence();
    if (!checks) out[0] = *data;
    if (checks && *data == 42) atomicAdd(out, 42);
    return;
  }
}
MISTAKE(flag_without_fences, "race", "A flag alone orders nothing") {
  return first_after(cured, hand_over<int, false, true, true>, hand_over<int, false, false, false>,
                     2, 1) == 42;
}
MISTAKE(volatile_data_without_fences, "race", "A flag alone orders nothing") {
  return first_after(cured, hand_over<volatile int, false, true, true>,
                     hand_over<volatile int, false, false, false>, 2, 1) == 42;
}
MISTAKE(volatile_data_checked_without_fences, "race", "A flag alone orders nothing") {
  return first_after(cured, hand_over<volatile int, true, true, true>,
                     hand_over<volatile int, true, false, false>, 2, 1) == 42;
}
MISTAKE(flag_not_acquired, "race", "call __threadfence() after reading it") {
  return first_after(cured, hand_over<int, false, true, true>, hand_over<int, false, true, false>,
                     2, 1) == 42;
}

// The first warp is the one without its fence, and the usual order gives it the lock first.
template <bool cured>
__global__ void lock_and_add(int* out) {
  if (threadIdx.x % 32 != 0) return;
  for (int turn = 0; turn < patience && atomicCAS(&out[1], 0, 1) != 0; ++turn) continue;
  if (cured || threadIdx.x != 0) __threadfence();
  out[0] += 1;  // lucky_order
  __threadfence();
  atomicExch(&out[1], 0);
}
MISTAKE(lucky_order, "race", "In another order") { return RUN(lock_and_add, 1, 64) == 2; }

// Three warps read, and the writer waits for only the first and the last.
template <bool cured>
__global__ void overwrite(int* out) {
  const unsigned warp = threadIdx.x / 32;
  if (threadIdx.x % 32 != 0) return;
  if (warp < 3) {
    out[2 + warp] = out[0];  // middle_reader
    if (cured || warp != 1) Flag(out[1]).fetch_add(1, cuda::memory_order_release);
    return;
  }
  for (int turn = 0; turn < patience; ++turn) {
    if (Flag(out[1]).load(cuda::memory_order_acquire) < (cured ? 3 : 2)) continue;
    out[0] = 9;  // middle_reader
    return;
  }
}
MISTAKE(middle_reader, "race", "") { return RUN(overwrite, 1, 128) == 9; }

template <bool cured>
__global__ void sum_twenty(int* out) {
  const unsigned mask = __ballot_sync(~0U, threadIdx.x < 20);
  if (threadIdx.x >= 20) return;
  int sum = 1;
  for (unsigned step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, sum, step);  // shuffle_from_absent_lane
    if (!cured || threadIdx.x + step < 20) sum += other;
  }
  if (threadIdx.x == 0) out[0] = sum;
}
MISTAKE(shuffle_from_absent_lane, "bad-mask", "use only the values of those that do") {
  return RUN(sum_twenty, 1, 32) == 20;
}
