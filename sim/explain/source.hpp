#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/report.hpp"

namespace sim {

/// The lines of a source file, safe to print. None if it is no regular file or cannot be read.
std::vector<std::string> source_lines(const std::string& file);

/// The text of one line, without its indentation. Empty if it cannot be read.
std::string source_text(const SourceLine& source);

/// The file's path, from the current folder if it lies below that.
std::string display_path(const std::string& file);

/// `file:line`, as editors and compilers write it.
std::string place(const SourceLine& source);

/// `text`, cut to `columns` with `...` at its end if it is longer.
std::string clip(std::string_view text, std::size_t columns);

/// `text`, broken at spaces into lines that fit the terminal, each indented by two.
std::string paragraph(std::string_view text);

}  // namespace sim
