#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/core/request.hpp"

namespace sim::machine {

/// What makes two reports the same one: their kind, and their lines in rising order.
struct HazardKey {
  HazardKind kind = HazardKind::race;
  std::uint32_t first_line = 0;
  std::uint32_t second_line = 0;
  bool operator==(const HazardKey&) const = default;
};

/// A set of doubts: bit i stands for the i-th that was raised.
using Labels = std::uint64_t;

/// Values that may be rubbish: unwritten, racing, or from a lane that took no part. Reading one is
/// harmless if it is then dropped. So the first run of a launch only raises doubts. A second run
/// labels those values, and follows them through the registers to see whether any is used.
class Doubts {
 public:
  static constexpr unsigned all_elements = 15;

  /// The running instruction gives this lane a doubtful value, in these of its results.
  void raise(const HazardKey& key, int lane, unsigned elements = all_elements);
  /// Other threads read these bytes between the two times, and `writer` did not wait for them.
  /// Times count from the start of the run.
  void raise_late(const HazardKey& key, Region physical, std::uint32_t writer, std::uint32_t from,
                  std::uint32_t until);
  /// This is a hazard, whatever becomes of any value.
  void confirm(const HazardKey& key) { used_ |= label_of(key); }

  /// Whether a second run could still clear some doubt.
  bool any_open() const { return (raised_ & ~used_) != 0; }

  // The second run.
  void start_following() { is_following_ = true; }
  bool is_following() const { return is_following_; }
  /// Labels what a request reads, if the first run saw it overwritten too soon.
  void label_early_reads(const Request& request, std::uint32_t first_thread, std::uint32_t time);
  /// The labels that the running instruction gives to one of its results.
  Row<Labels>& fresh(std::size_t element) { return fresh_[element]; }
  void use(Labels labels) { used_ |= labels; }
  bool was_dropped(const HazardKey& key) { return (label_of(key) & seen_again_ & ~used_) != 0; }

 private:
  struct EarlyReads {
    Labels labels = 0;
    std::uint32_t writer = 0;
    std::uint32_t from = UINT32_MAX;
    std::uint32_t until = 0;
  };

  Labels label_of(const HazardKey& key);
  Labels note(const HazardKey& key);

  std::vector<HazardKey> keys_;
  Labels raised_ = 0;
  Labels seen_again_ = 0;
  Labels used_ = 0;
  std::unordered_map<Address, EarlyReads> early_reads_;  ///< By 4-byte word.
  bool is_following_ = false;
  std::array<Row<Labels>, 4> fresh_{};
};

}  // namespace sim::machine
