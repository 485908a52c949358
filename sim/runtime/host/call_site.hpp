#pragma once

#include <vector>

#include "sim/report.hpp"

namespace sim::runtime {

/// A place in host code, with its callers. Cheap to take and to copy: it is looked up in the
/// program's line tables only when a report needs it.
class CallSite {
 public:
  CallSite() = default;
  /// The call that will return to this address. It must be on this thread's stack.
  static CallSite returning_to(const void* address);
  /// For a signal handler: the instruction that raised the signal.
  static CallSite interrupted_at(const void* instruction);

  /// The innermost line that is not the toolkit's or the system's. Line 0 if there is none.
  SourceLine line() const;
  /// Whether the place itself is in such a line, and not in a library that was called from it.
  bool is_own() const;

  explicit operator bool() const { return stack_ != nullptr; }
  bool operator==(const CallSite&) const = default;

 private:
  using Stack = std::vector<const void*>;
  explicit CallSite(const Stack* stack) : stack_(stack) {}
  static CallSite from(const void* first, bool is_return_address);

  const Stack* stack_ = nullptr;
};

}  // namespace sim::runtime
