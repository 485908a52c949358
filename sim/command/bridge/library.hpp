#pragma once

/// \file
/// All that the simulator's shared library exports. The bridge looks both up by name.

extern "C" {

/// The simulator's version of one of the functions in calls.inc, or null.
[[gnu::visibility("default")]] void* warploops_find_call(const char* name);

/// Ends the program, which has called a library that needs a GPU.
[[gnu::visibility("default")]] void warploops_stop_at_call(const char* name,
                                                           const void* return_address);
}
