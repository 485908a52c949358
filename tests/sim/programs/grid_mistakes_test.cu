// Mistakes between blocks, each beside its corrected twin. Comments mark the lines to blame.

#include "sim/programs/mistakes.cuh"

namespace grid_mistakes {

__device__ int peek(const int* flag) { return *static_cast<const volatile int*>(flag); }

template <Twin twin>
__global__ void count_blocks(int* out) {
  if (twin == right) atomicAdd(out, 1);
  if (twin == wrong) *out += 1;  // lost update
}

TEST_CASE("a counter without an atomic") {
  check_caught(count_blocks<wrong>, {4, 1}, "race", "lost update", "lost update");
  check_clean(count_blocks<right>, {4, 1}, 4);
}

template <Twin sender, Twin receiver>
__global__ void pass_message(int* out) {
  int* flag = &out[1];
  int* message = &out[2];
  if (blockIdx.x == 0) {
    *message = 42;  // publish
    if (sender == right) __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) continue;
    if (receiver == right) __threadfence();
    out[0] = *message;  // receive
  }
}

TEST_CASE("no fence before publishing, or after receiving") {
  check_caught(pass_message<wrong, right>, {2, 1}, "race", "publish", "receive");
  check_caught(pass_message<right, wrong>, {2, 1}, "race", "publish", "receive");
  check_clean(pass_message<right, right>, {2, 1}, 42);
}

template <Twin twin>
__global__ void fence_too_narrow(int* out) {
  if (blockIdx.x == 0) out[2] = 42;  // narrow publish
  twin == right ? __threadfence() : __threadfence_block();
  if (blockIdx.x == 0) atomicExch(&out[1], 1);
  while (peek(&out[1]) == 0) continue;
  __threadfence();
  if (blockIdx.x == 1) out[0] = out[2];  // narrow receive
}

TEST_CASE("a block's fence where the device's is needed") {
  check_caught(fence_too_narrow<wrong>, {2, 1}, "race", "narrow publish", "narrow receive");
  check_clean(fence_too_narrow<right>, {2, 1}, 42);
}

template <Twin twin>
__global__ void meet_once(int* arrived) {
  const int blocks = static_cast<int>(gridDim.x);
  atomicAdd(arrived, 1);
  // The compiler reads a plain variable once. The pause keeps it from dropping the loop as well.
  const int seen_once = twin == right ? 0 : *arrived;
  while ((twin == right ? peek(arrived) : seen_once) < blocks) __nanosleep(10);  // plain spin
}

TEST_CASE("a grid barrier on a plain variable") {
  const sim::Profile profile = simulate(meet_once<wrong>, {4, 1}).profile;
  REQUIRE_FALSE(profile.hazards.empty());
  CHECK(profile.hazards.back().kind == sim::HazardKind::deadlock);
  CHECK(is_marked(profile.hazards.back().source, "plain spin"));
  check_clean(meet_once<right>, {4, 1}, 4);
}

template <Twin twin>
__global__ void meet_often(int* out) {
  const int blocks = static_cast<int>(gridDim.x);
  for (int round = 1; round <= 3; ++round) {
    atomicAdd(&out[1 + round], 1);
    __threadfence();
    atomicAdd(&out[1], 1);
    while (peek(&out[1]) < (twin == right ? round * blocks : blocks)) continue;
    __threadfence();
    if (peek(&out[1 + round]) < blocks) atomicExch(&out[0], 1);  // Somebody is not here yet.
  }
}

TEST_CASE("a grid barrier that cannot be used twice lets a block through early") {
  CHECK(simulate(meet_often<wrong>, {4, 1}).array[0] == 1);
  check_clean(meet_often<right>, {4, 1}, 0);
}

template <Twin twin>
__global__ void add_in_turn(int* out) {
  const int blocks = static_cast<int>(gridDim.x);
  for (int round = 1; round <= 3; ++round) {
    if (static_cast<int>(blockIdx.x) == round) out[0] += round;  // in turn
    __threadfence();
    atomicAdd(&out[1], 1);
    while (peek(&out[1]) < (twin == right ? round * blocks : blocks)) continue;
    __threadfence();
  }
}

// Only the wrong twin's first barrier waits. The usual order, in which a block runs to its end once
// nothing holds it back, happens to put the later additions one after the other.
TEST_CASE("the race behind a grid barrier that cannot be used twice") {
  for (const sim::BlockOrder order : {sim::BlockOrder::forward, sim::BlockOrder::reverse}) {
    const Trial trial = {.blocks = 4, .threads = 1, .order = order};
    check_caught(add_in_turn<wrong>, trial, "race", "in turn", "in turn");
    check_clean(add_in_turn<right>, trial, 6);
  }
}

__global__ void wait_for_all_blocks(int* arrived) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) continue;  // not resident
}

TEST_CASE("a grid barrier among more blocks than fit at once") {
  check_caught(wait_for_all_blocks, {5000, 1}, "deadlock", "not resident");
  check_clean(wait_for_all_blocks, {8, 1}, 8);
}

template <Twin twin>
__global__ void take_turns(int* out) {
  const int turn = twin == right ? atomicAdd(&out[1], 1) : static_cast<int>(blockIdx.x);
  while (atomicAdd(out, 0) != turn) continue;  // no ticket
  atomicAdd(out, 1);
}

TEST_CASE("blocks assumed to start in order") {
  const Trial backwards = {.blocks = 600, .threads = 1, .order = sim::BlockOrder::reverse};
  check_caught(take_turns<wrong>, backwards, "deadlock", "no ticket");
  check_clean(take_turns<right>, backwards, 600);
}

template <Twin twin>
__global__ void name_a_winner(int* out) {
  const int position = 4 - static_cast<int>(blockIdx.x);
  if (twin == right) atomicMax(out, position);
  if (twin == wrong) *out = position;  // tie
}

TEST_CASE("a tie left to the order of the blocks") {
  check_caught(name_a_winner<wrong>, {4, 1}, "race", "tie", "tie");
  check_clean(name_a_winner<right>, {4, 1}, 4);
}

template <Twin twin>
__global__ void maximum_of_negatives(int* out) {
  if (threadIdx.x == 0) out[0] = __float_as_int(-100);
  __syncthreads();
  const int bits = __float_as_int(-1 - static_cast<float>(threadIdx.x));
  if (twin == wrong) atomicMax(out, bits);
  if (twin == right) atomicMin(reinterpret_cast<unsigned*>(out), static_cast<unsigned>(bits));
  __syncthreads();
  if (threadIdx.x == 0) out[0] = static_cast<int>(__int_as_float(out[0]));
}

TEST_CASE("a float maximum by integer atomics is no hazard, only as wrong as on a GPU") {
  check_clean(maximum_of_negatives<wrong>, {}, -100);
  check_clean(maximum_of_negatives<right>, {}, -1);
}

}  // namespace grid_mistakes
