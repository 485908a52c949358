#pragma once

#include <string>
#include <string_view>

namespace support {

/// `text` for an element or a quoted attribute, in XML, SVG or HTML.
inline std::string xml_text(std::string_view text) {
  std::string xml;
  for (const char letter : text) {
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
      xml += letter;
    } else {
      xml += "&#" + std::to_string(static_cast<int>(letter)) + ';';
    }
  }
  return xml;
}

}  // namespace support
