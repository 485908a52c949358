#pragma once

/// \file
/// nvcc's command line, in one spelling.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace toolchain {

/// `-Idir`, `-I dir` and `--include-path=dir` are all `{"-I", "dir"}`. A flag that is not known
/// here keeps its spelling.
struct Flag {
  std::string name;  ///< Empty for an input file.
  std::optional<std::string> value{};

  bool is_one_of(std::initializer_list<std::string_view> names) const;
};

using Flags = std::vector<Flag>;

/// A list of folders or libraries, as in `-la,b`, becomes a flag for each.
/// Throws std::invalid_argument if the last flag lacks its value.
Flags parse_flags(const support::Words& words);

support::Words words_of(const Flags& flags);

/// Whether the word after this one is its value.
bool takes_next_word(std::string_view word);

bool has(const Flags& flags, std::string_view name);

/// The values of all flags with this name, in order.
support::Words values_of(const Flags& flags, std::string_view name);

/// Whether nvcc would make code for a look or for the driver, such as PTX, and none for a program.
bool stops_before_objects(const Flags& flags);

}  // namespace toolchain
