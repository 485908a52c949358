#include "support/work_folder.hpp"

#include <cstdlib>
#include <stdexcept>

#include "support/text_file.hpp"

namespace support {

std::filesystem::path work_folder() {
  const char* chosen = std::getenv("WARPLOOPS_WORK");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  return std::filesystem::absolute(is_chosen ? chosen : WARPLOOPS_SOURCE_DIR "/work");
}

bool start_work(const std::filesystem::path& file, std::string_view text) try {
  if (std::filesystem::exists(std::filesystem::symlink_status(file))) return false;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, text);
  return true;
} catch (const std::filesystem::filesystem_error& error) {
  throw std::runtime_error("cannot make " + file.string() + ": " + error.code().message() +
                           ". Set WARPLOOPS_WORK to another folder.");
}

}  // namespace support
