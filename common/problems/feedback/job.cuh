#pragma once

#include "gpu/launch.cuh"

// The task: for each value x, start at y = 0 and repeat 256 times: t = x + y / 4, and y becomes the
// largest of three curves at t. Write the last y to `results`. The arrays are in device memory.
struct FeedbackJob {
  const float* values;
  int count;
  float* results;
};
