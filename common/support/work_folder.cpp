#include "support/work_folder.hpp"

#include <cstdlib>

namespace support {

std::filesystem::path work_folder() {
  const char* chosen = std::getenv("WARPLOOPS_WORK");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  return std::filesystem::absolute(is_chosen ? chosen : WARPLOOPS_SOURCE_DIR "/work");
}

}  // namespace support
