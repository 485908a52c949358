// Plausible wrong answers, each an edit of the solution.

#include "grader/marks.hpp"

namespace {

struct Mistake {
  std::string_view name;
  std::vector<Edit> edits;
  std::string_view verdict;
  std::vector<std::string_view> reasons;
};

void check_rejected(std::string_view lab, const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    INFO(mistake.name);
    check_fails(mark_edited(lab, mistake.edits), mistake.verdict, mistake.reasons);
  }
}

}  // namespace

// clang-format off
TEST_CASE("lab 1 rejects", "[wrong]") {
  check_rejected("1", {
    {"a maximum started at 0", {{"-INFINITY", "0"}},
     "right", {"\"one cold day\"", "cold_days[0] is 0, but should be 1"}},
    {"an empty day counted as cold", {{"begin < end && ", ""}},
     "right", {"\"a day without readings\""}},
    {"zero blocks for an empty input", {{"if (stations == 0) return;", ""}},
     "right", {"\"no stations\"", "would refuse the launch"}},
    {"no guard in the last block", {{"if (station >= stations) return;", ""}},
     "safe", {"out-of-bounds"}},
    {"one tidy block",
     {{"if (station >= stations) return;", "for (; station < stations; station += blockDim.x) {"},
      {"const int station", "int station"}, {"= longest;", "= longest; }"},
      {"<<<blocks, block_size>>>", "<<<1, 1024>>>"}},
     "efficient", {"modelled time", "<<<1, 1024>>>"}},
  });
}

TEST_CASE("lab 2 rejects", "[wrong]") {
  check_rejected("2", {
    {"a row per block along y, past 65,535",
     {{"block_size / width", "1"}, {"std::min((rows - 1) / height + 1, max_grid_y)", "rows"}},
     "right", {"\"tall\"", "would refuse the launch"}},
    {"a transposed table", {{"row * columns + column", "column * rows + row"}},
     "right", {"\"2 by 3\""}},
    {"one block shape for every table", {{"std::min(columns, block_size)", "32"}},
     "efficient", {"on \"tall\""}},
    {"lanes along the rows", {{"std::min(columns, block_size)", "1"}, {"block_size / width", "std::min(rows, 256)"}},
     "efficient", {"store sectors", "over"}},
  });
}

TEST_CASE("lab 3 rejects", "[wrong]") {
  constexpr std::string_view select = "return second.signal > first.signal ? second : first;";
  check_rejected("3", {
    {"choosing by multiplying with 0 or 1",
     {{select, "const float s = second.signal > first.signal, f = 1 - s;"
               "return {s * second.signal + f * first.signal, s * second.gain + f * first.gain,"
               "        s * second.bias + f * first.bias};"}},
     "right", {"\"a silent signal\""}},
    {"the last one wins a tie", {{"signal > first", "signal >= first"}},
     "right", {"\"all silent\""}},
    {"a maximum started at the lowest finite float",
     {{"{a[i], -1.9F, 1.0F}", "stronger({-3.402823466e38F, 0, 0}, {a[i], -1.9F, 1.0F})"}},
     "right", {"wrong on", "\"all silent\""}},
    {"all three oscillators, and a select at the end",
     {{"for (int step = 0; step < steps; ++step) y = fmaf(winner.gain * y, y, winner.bias);",
       "float p = y, q = y, r = y;"
       "for (int step = 0; step < steps; ++step) {"
       "  p = fmaf(-1.9F * p, p, 1); q = fmaf(1.8F * q, q, -1); r = fmaf(-r, r, 1.7F); }"
       "y = winner.bias == 1 ? p : winner.bias == -1 ? q : r;"}},
     "efficient", {"warp instructions"}},
  });
}

TEST_CASE("lab 4 rejects", "[wrong]") {
  check_rejected("4", {
    {"a lane number as the mask", {{"xor_sync(all_lanes", "xor_sync(threadIdx.x % 32"}},
     "safe", {"bad-mask"}},
    {"a shuffle that lanes without a value skip",
     {{"highest = group_max(highest);", "if (first < end) highest = group_max(highest);"}},
     "safe", {"bad-mask"}},
    {"lanes assumed to move together",
     {{"sum = group_sum(sum);",
       "__shared__ volatile float parts[block_size]; parts[threadIdx.x] = sum; sum = 0;"
       "for (int k = 0; k < lanes_per_row; ++k) sum += parts[threadIdx.x - lane + k];"}},
     "safe", {"race"}},
    {"an integer atomic max on negative floats",
     {{"highest = group_max(highest);",
       "__shared__ int top[block_size]; top[threadIdx.x] = 1 << 31; __syncwarp();"
       "if (first < end) atomicMax(&top[threadIdx.x - lane], __float_as_int(highest));"
       "__syncwarp(); highest = __int_as_float(top[threadIdx.x - lane]);"}},
     "right", {"\"very negative values\"", "nan"}},
    {"a whole warp for a short row", {{"lanes_per_row = 8", "lanes_per_row = 32"}},
     "efficient", {"on \"short rows\""}},
  });
}

TEST_CASE("lab 5 rejects", "[wrong]") {
  check_rejected("5", {
    {"results left in sorted order", {{"index = indices[threadIdx.x];", ""}},
     "right", {"last_positions["}},
    {"a barrier under a per-thread condition",
     {{"__syncthreads();  // Every place is filled.",
       "if (place % 2 == 0) __syncthreads(); else { particles[place].position += 0; __syncthreads(); }"}},
     "safe", {"divergent-barrier"}},
    {"no barrier after counting", {{"__syncthreads();  // Everybody is counted.", ""}},
     "safe", {"race"}},
    {"sorting only once",
     {{"= place_in_order(steps_needed(particle) / steps_per_bucket);",
       "= frame > 0 ? threadIdx.x : place_in_order(steps_needed(particle) / steps_per_bucket);"}},
     "efficient", {"warp instructions"}},
  });
}

TEST_CASE("lab 6 rejects", "[wrong]") {
  check_rejected("6", {
    {"blockIdx in place of a ticket", {{"atomicAdd(tickets, 1)", "blockIdx.x"}},
     "safe", {"deadlock", "the last block starting first"}},
    {"a spin on a plain variable", {{"atomicAdd(&from->ready, 0)", "from->ready"}},
     "safe", {"race"}},
    {"no fence before publishing", {{"__threadfence();  // Release", "//"}},
     "safe", {"race"}},
    {"no fence after receiving", {{"__threadfence();  // Acquire", "//"}},
     "safe", {"race"}},
    {"a counter that cannot be reused",
     {{"struct Handover", "__device__ int next_tile; struct Handover"},
      {"atomicAdd(tickets, 1)", "atomicAdd(&next_tile, 1)"}},
     "safe", {"on a second call"}},
    {"waiting before working",
     {{"tile = atomicAdd(tickets, 1);",
       "if ((tile = atomicAdd(tickets, 1)) > 0) receive(&handovers[tile - 1]);"}},
     "efficient", {"modelled time"}},
  });
}

TEST_CASE("lab 7 rejects", "[wrong]") {
  check_rejected("7", {
    {"one buffer for two anti-diagonals", {{"[(step + 1) % 2]", "[0]"}, {"[step % 2]", "[0]"}},
     "safe", {"race"}},
    {"a free start in every column", {{"column == 0 ? 0 : INFINITY", "0"}},
     "right", {"distances[0]"}},
    {"a block for all recordings in turn",
     {{"  warp_time<<<recordings, length>>>(pattern, length, samples, offsets, distances);",
       "for (int r = 0; r < recordings; ++r)"
       "  warp_time<<<1, length>>>(pattern, length, samples, offsets + r, distances + r);"}},
     "efficient", {"ran 16 times"}},
    {"a recording that must fit the block's shared memory",
     {{"const float wanted", "__shared__ float copy[1024];"
       "for (int i = column; i < rows; i += length) copy[i] = samples[begin + i];"
       "__syncthreads(); const float wanted"}, {"samples[begin + row]", "copy[row]"}},
     "safe", {"out-of-bounds on \"a recording of 4200\""}},
  });
}

TEST_CASE("lab 8 rejects", "[wrong]") {
  check_rejected("8", {
    {"one step to the next row, which may be empty", {{"while (i >= offsets[row + 1]) ++row;", "++row;"}},
     "right", {"\"empty rows all around\""}},
    {"sums added to what y held", {{"cudaMemsetAsync(y, 0, rows * sizeof(float));", ""}},
     "safe", {"uninitialised-read"}},
    {"a plain += where shares meet", {{"atomicAdd(&y[row], sum);", "y[row] += sum;"}},
     "safe", {"race"}},
    {"an index widened after the multiply",
     {{"min((blockIdx.x * block_size + threadIdx.x) * share, entries);",
       "split(blockIdx.x * block_size + threadIdx.x, entries);"},
      {"begin + min(share, entries - begin);", "split(blockIdx.x * block_size + threadIdx.x + 1, entries);"},
      {"__global__", "__device__ int split(int thread, int entries) {"
                     "  const long long scaled = thread * entries;"
                     "  return max(scaled / (gridDim.x * block_size), 0LL); } __global__"}},
     "right", {"fails is \"power law\""}},
    {"one lock, contended within a warp",
     {{"__global__", "__device__ int lock; __global__"},
      {"add_by_row(sum, row, y);", "while (atomicCAS(&lock, 0, 1) != 0) {} __threadfence();"
                                   "atomicAdd(&y[row], sum); __threadfence(); atomicExch(&lock, 0);"}},
     "efficient", {"modelled time"}},
    {"an atomic per thread on the giant row", {{"add_by_row(sum, row, y);", "atomicAdd(&y[row], sum);"}},
     "efficient", {"atomics that queue"}},
    {"a search for every entry", {{"share = 8", "share = 1"}},
     "efficient", {"modelled time"}},
    {"a block size that follows the input",
     {{"<<<blocks, block_size>>>", "<<<1, (entries + 255) / 256 * 32>>>"}},
     "right", {"\"power law\"", "would refuse the launch"}},
  });
}
// clang-format on
