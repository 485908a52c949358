#include "support/temporary_folder.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "support/text_file.hpp"

namespace support {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(const fs::path& parent) : maker_(getpid()) {
  std::string name = canonical(parent) / "warploops-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a folder in " + parent.string());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  if (getpid() != maker_) return;
  // The compiler of a child that was just killed may write for another moment.
  for (int tries = 0; tries < 10; ++tries) {
    std::error_code error;
    fs::remove_all(path_, error);
    if (!error) return;
    usleep(50'000);
  }
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view text) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  write_file(file, text);
  return file;
}

}  // namespace support
