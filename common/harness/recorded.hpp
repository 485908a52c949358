#pragma once

/// \file
/// What an H100 answered. The time model is rough, and a reader without a GPU should not take away
/// a conclusion that the card contradicts.

#include <map>
#include <string>

#include "harness/chapter.hpp"
#include "harness/options.hpp"
#include "harness/result.hpp"

namespace harness {

class Recorded {
 public:
  /// It has no times unless this is a chapter's default run on the simulator.
  Recorded(const Chapter& chapter, const Options& options);

  /// The card's own conclusion, if the one that `estimates` lead to differs from it. Else empty.
  std::string objection(const Question& question, Table estimates) const;

 private:
  const Options& options_;
  std::map<std::string, double> seconds_;  ///< By row.
};

/// Whether two conclusions have the same words, and numbers within a quarter of each other.
bool say_the_same(const std::string& a, const std::string& b);

}  // namespace harness
