#pragma once

#include <functional>
#include <type_traits>

namespace harness {

/// A step, made ready for one input. Only a peer needs more than `call`: it converts to and from a
/// layout of its own, outside the time.
struct Plan {
  std::function<void()> before{};  ///< Runs before each call.
  std::function<void()> call{};    ///< The timed part.
  std::function<void()> after{};   ///< Runs after a call, before its answer is checked.
};

/// A step's `launch` is timed whole. Its `prepare` runs now, and returns what is to be timed.
template <class Function, class... Arguments>
Plan plan_of(Function function, const Arguments&... arguments) {
  using Returns = decltype(function(arguments...));
  if constexpr (std::is_void_v<Returns>) {
    return {.call = [=] { function(arguments...); }};
  } else if constexpr (std::is_same_v<Returns, Plan>) {
    return function(arguments...);
  } else {
    return {.call = function(arguments...)};
  }
}

}  // namespace harness
