#pragma once

#include <filesystem>
#include <vector>

namespace sandbox {

/// The kernel's Landlock version, or -1 with the cause in errno.
int landlock_version();

/// From now on this process and its children can use `folder`, read `readable` and the system's
/// programs and libraries, and open nothing else. Needs no_new_privs.
void enter_landlock(const std::vector<std::filesystem::path>& readable,
                    const std::filesystem::path& folder);

}  // namespace sandbox
