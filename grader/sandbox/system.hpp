#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace sandbox {

/// Passes on a system call's result, or throws "cannot `action`: cause".
template <typename Integer>
Integer must(Integer result, const std::string& action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
  return result;
}

/// Appends what a descriptor has to offer; false at its end.
inline bool read_some(int descriptor, std::string& text) {
  char piece[4096];
  const ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, piece, sizeof piece));
  if (size > 0) text.append(piece, size);
  return size > 0;
}

inline std::string read_to_end(int descriptor) {
  std::string text;
  while (read_some(descriptor, text)) {
  }
  return text;
}

}  // namespace sandbox
