#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/device.hpp"

namespace sim::runtime {

/// One of the program's kernels.
struct Kernel {
  std::string name;  ///< Mangled.
  KernelInfo info;
  std::uint32_t registers = 0;  ///< Per thread. 0 if the program has no machine code.
  std::uint32_t max_dynamic_shared_bytes = 0;
  int percent_shared = -1;  ///< Its preferred split of L1 and shared memory, if it has one.
};

/// The kernel behind a host function's address. Its source file's PTX is loaded on first use.
Kernel& kernel_at(const void* function);

/// Where the variable behind a host symbol lives on the device.
Region variable_at(const void* symbol);

/// The name of the kernel or variable that has its stand-in at this host address. Else empty.
std::string name_behind(const void* stand_in);

/// The host address of one of the program's kernels, or null if it has none.
const void* any_kernel();

/// The architecture that the program's PTX was made for: 90 for `sm_90`.
std::uint32_t program_architecture();

}  // namespace sim::runtime
