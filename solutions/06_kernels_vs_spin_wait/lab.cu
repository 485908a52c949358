// Lab 6, solved: each block takes a ticket, does its own work, and only then waits for its turn.

constexpr int tile_size = 256;

/// How many steps lead from `number` to 1.
__device__ int hailstone_steps(int number) {
  int steps = 0;
  for (; number != 1; ++steps) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  return steps;
}

/// A block scan: the sum of `value` over this thread and those before it. All threads call it.
__device__ int total_in_block(int value) {
  __shared__ int sums[tile_size];
  for (unsigned distance = 1; distance < tile_size; distance *= 2) {
    sums[threadIdx.x] = value;
    __syncthreads();  // All sums are written.
    if (threadIdx.x >= distance) value += sums[threadIdx.x - distance];
    __syncthreads();  // All sums are read.
  }
  return value;
}

/// What one tile leaves for the next.
struct Handover {
  int total;
  int ready;
};

__device__ int receive(Handover* from) {
  while (atomicAdd(&from->ready, 0) == 0) {
  }
  __threadfence();  // Acquire: the total is read after the flag.
  return from->total;
}

__device__ void send(Handover* to, int total) {
  to->total = total;
  __threadfence();  // Release: the total is written before the flag.
  atomicExch(&to->ready, 1);
}

__global__ void add_tiles(const int* numbers, int count, int* tickets, Handover* handovers,
                          int* totals) {
  __shared__ int tile;
  __shared__ int before;

  // Whoever holds a lower ticket has started, so it is safe to wait for.
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();  // The ticket is there.

  const int i = tile * tile_size + threadIdx.x;
  const int total = total_in_block(i < count ? hailstone_steps(numbers[i]) : 0);

  if (threadIdx.x == tile_size - 1) {
    before = tile == 0 ? 0 : receive(&handovers[tile - 1]);
    send(&handovers[tile], before + total);
  }
  __syncthreads();  // The total of the earlier tiles is there.
  if (i < count) totals[i] = before + total;
}

void solve(const int* numbers, int count, int* scratch, int* totals) {
  if (count == 0) return;
  const int tiles = (count + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, sizeof(int) + tiles * sizeof(Handover));
  auto* handovers = reinterpret_cast<Handover*>(scratch + 1);
  add_tiles<<<tiles, tile_size>>>(numbers, count, scratch, handovers, totals);
}
