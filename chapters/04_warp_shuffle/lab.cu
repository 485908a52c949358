// Lab 4: softmax of ragged rows.                       ./course check 4      ./course hint 4
//
// Row r has the values offsets[r] <= i < offsets[r + 1]. Turn each row into weights that add up
// to 1:
//   weights[i] = exp(values[i] - highest) / the row's sum of exp(value - highest),
// where `highest` is the row's largest value. Values may be far from 0, or -inf. A row may be
// empty; any other has a finite value. There may be no rows.
//
// This code is right but slow: the lanes of a warp read and write far apart, so nothing is
// coalesced. Let several lanes share a row and reduce their results by shuffles. It must be
// efficient on rows of 8 to 24 values and on rows of 200 to 600.

__global__ void softmax(const float* values, const int* offsets, int rows, float* weights) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int begin = offsets[row];
  const int end = offsets[row + 1];

  float highest = -INFINITY;
  for (int i = begin; i < end; ++i) highest = fmaxf(highest, values[i]);
  float sum = 0;
  for (int i = begin; i < end; ++i) sum += expf(values[i] - highest);
  for (int i = begin; i < end; ++i) weights[i] = expf(values[i] - highest) / sum;
}

// The check calls this function. All pointers are to device memory; outputs start uninitialised.
// `count` is the number of values, offsets[rows].
void solve(const float* values, int count, const int* offsets, int rows, float* weights) {
  if (count == 0) return;
  softmax<<<(rows + 255) / 256, 256>>>(values, offsets, rows, weights);
}
