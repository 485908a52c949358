#pragma once

/// \file
/// Host code's own reads and writes, which the runtime sees only when they fault.

#include "sim/runtime/context.hpp"

namespace sim::runtime {

/// A read or a write by host code.
struct HostAccess {
  Region bytes;  ///< After a fault, only the first is known.
  bool writes = false;
  const void* instruction = nullptr;
  bool is_call = false;  ///< `instruction` is where a call that makes the access will return to.

  CallSite site() const {
    return is_call ? CallSite::returning_to(instruction) : CallSite::interrupted_at(instruction);
  }
};

/// Checks an access to watched pages, and opens them. Returns whether they should be closed again
/// after it, because a mistake may yet come on the same page.
bool check_host_access(const HostAccess& access);

/// Reports an access that the program cannot survive.
void report_crash(const HostAccess& access, bool is_on_stack);

}  // namespace sim::runtime
