#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "sim/machine/decoded_kernel.hpp"
#include "sim/ptx/module.hpp"

namespace sim::machine {

/// A product that `ptxas` never rounds, because it makes a fused multiply-add of each use.
struct FusedProduct {
  std::array<Operand, 2> factors{};  ///< Set when the multiplication is decoded.
};

/// By the register that a `mul`, or a `neg` of one, would write.
using FusedProducts = std::map<std::uint64_t, FusedProduct>;

FusedProducts find_fused_products(const ptx::Function& function);

}  // namespace sim::machine
