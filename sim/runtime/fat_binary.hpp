#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sim::runtime {

/// The device code that nvcc embedded for one architecture: that of one source file, or with
/// `-rdc=true` that of all.
struct DeviceCode {
  std::uint32_t architecture = 0;  ///< 90 for `sm_90`.
  std::string ptx;                 ///< Empty if there is none, or if it is compressed.
  std::string_view machine_code;   ///< An ELF file. Empty likewise.
};

/// Reads what nvcc passes to `__cudaRegisterFatBinary`. Of several PTX versions it takes the one
/// that an H100 would: the newest up to `sm_90`; failing that, the oldest.
DeviceCode read_fat_binary(const void* wrapper);

/// The registers that each thread of a kernel needs, which only machine code knows. 0: not found.
std::uint32_t registers_of(std::string_view machine_code, std::string_view kernel);

}  // namespace sim::runtime
