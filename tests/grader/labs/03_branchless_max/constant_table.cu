// The branch picks an index into a table in constant memory, which the host fills.

__constant__ float2 table[3];

__global__ void run(const float* a, const float* b, const float* c, int count, int steps,
                    float* levels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float strongest = fmaxf(a[i], fmaxf(b[i], c[i]));
  const int winner = a[i] == strongest ? 0 : b[i] == strongest ? 1 : 2;
  const float2 constants = table[winner];
  float y = fmaxf(fminf(strongest, 1), -1);
  while (steps-- > 0) y = fmaf(constants.x * y, y, constants.y);
  levels[i] = y;
}

void solve(const float* a, const float* b, const float* c, int count, int steps, float* levels) {
  const float2 constants[3] = {{-1.9F, 1}, {1.8F, -1}, {-1, 1.7F}};
  cudaMemcpyToSymbol(table, constants, sizeof constants);
  run<<<count / 64 + 1, 64>>>(a, b, c, count, steps, levels);
}
