// Lab 5: fast particles need small steps.              ./course check 5      ./course hint 5
//
// Each of `count` particles swings on a spring for `frames` frames. A frame is cut into steps, and
// a fast particle needs up to 1000 where a slow one needs 8. The number follows from the velocity,
// so it changes in every frame. Write each particle's last position and velocity at its own index.
// Leave the arithmetic in steps_needed and advance as it is: the check is exact.
//
// This code is right but slow, through warp divergence: almost every warp holds one fast particle,
// and waits for it. Trade particles between the threads of a block, so that the lanes of a warp
// have about the same trip count.

struct Particle {
  float position;
  float velocity;
};

/// How many steps the next frame takes: 8 to 1000.
__device__ int steps_needed(Particle particle) {
  const float square = particle.velocity * particle.velocity;
  return static_cast<int>(fminf(fmaf(square * square, 1000.0F, 8.0F), 1000.0F));
}

/// The particle one frame later.
__device__ Particle advance(Particle particle, int steps) {
  const float dt = 1.5F / static_cast<float>(steps);
  for (int step = 0; step < steps; ++step) {
    const float x = particle.position;
    particle.velocity = fmaf(-dt, fmaf(0.1F * x, x * x, x), particle.velocity);
    particle.position = fmaf(dt, particle.velocity, x);
  }
  return particle;
}

__global__ void simulate(const float* positions, const float* velocities, int count, int frames,
                         float* last_positions, float* last_velocities) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  Particle particle = {positions[i], velocities[i]};
  for (int frame = 0; frame < frames; ++frame) particle = advance(particle, steps_needed(particle));
  last_positions[i] = particle.position;
  last_velocities[i] = particle.velocity;
}

// The check calls this function. All pointers are to device memory; outputs start uninitialised.
void solve(const float* positions, const float* velocities, int count, int frames,
           float* last_positions, float* last_velocities) {
  if (count == 0) return;
  simulate<<<(count + 255) / 256, 256>>>(positions, velocities, count, frames, last_positions,
                                         last_velocities);
}
