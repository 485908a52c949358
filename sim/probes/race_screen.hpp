#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/request.hpp"
#include "sim/probes/happens_before.hpp"

namespace sim::machine {

/// Proves quickly that a launch has no race, if it has the usual reason: whatever is written, only
/// one thread touches, or in shared memory only one between barriers. It keeps a few bits for each
/// byte and not who touched it, so where it is in doubt, the launch runs again under `RaceCheck`.
class RaceScreen {
 public:
  RaceScreen(const KernelHabits& kernel, std::uint32_t warps_per_block);

  /// Whether a kernel does nothing that the screen cannot judge.
  static bool suits(const KernelHabits& kernel);

  /// For global memory, call it before the trail takes note. Returns whether several threads may
  /// now have read the bytes.
  bool check_global(const WarpSync& warp, const Request& request, std::uint32_t now);
  void check_shared(const WarpSync& warp, const Request& request, std::uint32_t now);

  bool is_in_doubt() const { return is_in_doubt_; }

 private:
  /// The earlier accesses that a request meets.
  struct Met {
    LineBits read{}, reread{}, written{}, updated{};
  };

  /// The last request that a warp made at one instruction.
  struct Recent {
    const Segment* segment = nullptr;
    const Shape* shape = nullptr;
    std::uint64_t serial = 0;
    std::uint64_t start = 0;
    std::uint32_t warp = 0;
    std::uint32_t time = 0;
  };

  bool judge(const Met& met, const WarpSync& warp, const Request& request, std::uint32_t since,
             std::uint32_t now);
  bool is_repeat(const WarpSync& warp, const Request& request, std::uint32_t since) const;
  std::size_t place_of(const WarpSync& warp, std::uint32_t access) const;

  std::uint32_t kept_per_warp_;
  std::vector<Recent> recent_;
  bool is_in_doubt_ = false;
};

}  // namespace sim::machine
