#pragma once

/// \file
/// Confinement for root in a plain container, which may change its user and its root folder, but
/// may neither mount nor make namespaces.
///
/// Another user is not enough: a checkout and a download are world-readable as a rule, while a
/// compiler under /root is not. So commands run in a chroot of links to the files they may read.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace sandbox {

/// Why this process cannot use a jail, or nothing if it can.
std::string why_no_jail();

/// Makes the folder `jail` and gives it the `readable` files, each under its usual path. A path
/// that starts with `jail` names the same file inside as outside.
void build_jail(const std::filesystem::path& jail,
                const std::vector<std::filesystem::path>& readable);

/// A user id that no other command in the jail has, until the calling process ends.
uid_t reserve_user(const std::filesystem::path& jail);

/// Hands a folder and its files to a user.
void give_folder(const std::filesystem::path& folder, uid_t user);

/// Moves this process into the jail as `user`, for good.
void enter_jail(const std::filesystem::path& jail, uid_t user);

}  // namespace sandbox
