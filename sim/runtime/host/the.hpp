#pragma once

namespace sim::runtime {

/// The one `T` of the process. It is made on first use and never destroyed, because programs call
/// the runtime from the constructors and destructors of their own globals.
template <class T>
T& the() {
  static T& instance = *new T;
  return instance;
}

}  // namespace sim::runtime
