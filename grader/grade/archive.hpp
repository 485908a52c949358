#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>

namespace grading {

/// An open libarchive reader or writer.
using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

/// libarchive turns names into the locale's encoding, and drops those that do not fit it.
inline void use_utf8_names() { std::setlocale(LC_CTYPE, "C.UTF-8"); }

}  // namespace grading
