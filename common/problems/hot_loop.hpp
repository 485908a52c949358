#pragma once

// Put before a host function with a hot loop. On x86-64 it is then compiled twice, with and without
// FMA and AVX2, and the loader picks. Arm always has both.
#if __x86_64__ && !__clang__
#define HOT_LOOP __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define HOT_LOOP
#endif
