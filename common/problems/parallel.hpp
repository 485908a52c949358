#pragma once

#include <functional>

namespace problems {

/// Calls `body(begin, end)` on pieces of 0 to `count`, each `piece` long, on all the host's cores.
void in_parallel(int count, int piece, const std::function<void(int, int)>& body);

}  // namespace problems
