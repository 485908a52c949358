#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace marking {

/// Any bytes as text that is safe to show: valid UTF-8, with `?` for each byte of a broken or a
/// control character other than newline and tab. Past `max_bytes` it is cut, and says so.
std::string printable(std::string_view bytes, std::size_t max_bytes);

}  // namespace marking
