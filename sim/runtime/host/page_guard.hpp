#pragma once

#include <map>

#include "sim/runtime/host/allocations.hpp"

namespace sim::runtime {

/// Makes host code fault on the pages of managed and pinned memory where an access may be a
/// mistake: those that unfinished work touches, and those that a kernel left partly unwritten.
/// Whoever handles the fault decides whether it is one.
class PageGuard {
 public:
  /// What to watch in one allocation. Each region reaches from the first such byte to the last.
  struct Watch {
    Region pages;  ///< Those that belong to the allocation alone.
    Region being_read = {};
    Region being_written = {};
    Region unwritten = {};
  };

  /// Watches the bytes that a job touches. The guard must be down.
  void add(Allocations& allocations, const Footprint& footprint);
  /// Watches what is still unwritten in an allocation that a kernel has begun to write.
  void add_unwritten(const Allocation& allocation);
  /// Stops watching for the sake of jobs.
  void clear_jobs();
  void forget(const Allocation& allocation);

  /// Each `raise` follows a `lower`.
  void raise();
  void lower();

  /// The watch on an address, if it can have caused a fault there.
  const Watch* at(Address address) const;
  /// Lets the host use the pages of these bytes, until the next `raise`.
  void open(Region bytes) const;
  /// Undoes `open` for the page of an address.
  void close(Address address) const;

  bool empty() const { return watches_.empty(); }

 private:
  Watch* watch_on(const Allocation& allocation);

  std::map<Address, Watch> watches_;
};

/// The whole pages that these bytes lie on.
Region pages_of(Region bytes);

/// The bytes that are in both.
Region common_part(Region a, Region b);

/// From the first byte of either to the last.
Region hull(Region a, Region b);

}  // namespace sim::runtime
