#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/device.hpp"
#include "sim/machine/decoded_kernel.hpp"
#include "sim/ptx/module.hpp"

namespace sim::machine {

/// A module whose variables have their places in memory.
struct LoadedModule {
  ptx::Module syntax;
  std::vector<Address> addresses;  ///< One for each variable; 0 for a shared one.

  /// The address of a global or constant variable or of a function, or else 0.
  Address address_of(std::string_view name) const;
};

/// Builds the `DecodedKernel` of one kernel. It decodes each function that the kernel can reach,
/// and holds what they have in common: constants, shared variables and source lines.
class Linker {
 public:
  Linker(const LoadedModule& module, DecodedKernel& kernel, std::uint64_t max_bytes)
      : module_(module), kernel_(kernel), max_bytes_(max_bytes) {}

  /// Throws `Error` if the kernel is past a limit, such as `max_bytes` for its footprint.
  void link(std::uint32_t function);
  /// About how much memory the decoded kernel and a report on it take.
  std::uint64_t footprint() const { return footprint_; }

  DecodedKernel& kernel() const { return kernel_; }
  Operand constant(std::uint64_t bits, bool wide);
  Operand constant(const NarrowRow& row);
  /// A constant row that will hold a value from the launch's arguments.
  Operand argument(std::uint32_t offset, ptx::Type type);
  Address shared_address(const ptx::Variable& variable);
  /// The shared memory that the system keeps for itself, which cooperative groups use.
  Address reserved_shared_address();
  /// Where the named thing is, within its own space.
  Address address_of(std::string_view name);
  Space space_of(std::string_view name) const;
  bool defines_function(std::string_view name) const;
  /// Makes sure that a call through any pointer finds its function.
  void need_all_functions();
  std::uint32_t line_of(std::uint32_t location);
  bool is_in_library(std::uint32_t location) { return origin(location).in_library; }

 private:
  void lay_out_shared(std::uint32_t kernel);
  void need(std::uint32_t function);
  void grow(std::uint64_t bytes);
  void decode(std::uint32_t function);
  Operand new_constant(std::uint64_t bits, bool wide);
  const ptx::Origin& origin(std::uint32_t location);

  const LoadedModule& module_;
  DecodedKernel& kernel_;
  std::uint64_t max_bytes_;
  std::uint64_t footprint_ = 0;
  std::vector<std::uint32_t> needed_;
  std::vector<bool> is_needed_;
  bool needs_all_ = false;
  std::map<std::pair<std::uint64_t, bool>, Operand> constants_;
  std::map<const ptx::Variable*, Address> shared_;
  std::map<const ptx::Variable*, std::uint32_t> skews_;
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> lines_;
  std::pair<std::uint32_t, ptx::Origin> last_origin_;
};

}  // namespace sim::machine
