#pragma once

#include <string>

#include "docs/results.hpp"

/// Results as Markdown tables and as single figures.
namespace docs {

struct Style {
  bool transposed = false;
  bool gcups = false;  ///< Billions of items a second, in place of the time.
};

/// A row's time or rate, with no unit for the rate. Throws if it has none.
std::string measure(const Row& row, bool gcups);

/// A number to three digits, or in full if it is whole or has more.
std::string plain_number(double number);

/// The limit's time over the row's.
double share_of_limit(const Results& results, const Row& row);

std::string results_table(const Results& results, const Words& steps, const Words& cases,
                          Style style);

std::string counts_table(const Results& results, const Words& steps, const Words& cases,
                         const Words& columns);

/// A row for each case of one step. The first of `columns` is the cases' title, and each of the
/// others is `COUNTER=Title`.
std::string fields_table(const Results& results, const std::string& step, const Words& cases,
                         const Words& columns);

/// How the library's call compares with its peers and with the limit, where there are any.
class Standing {
 public:
  Standing(const Results& results, const std::string& patterns);

  /// The geometric mean of the speed-up over the faster peer.
  double speed_up() const;
  /// The geometric mean of the share of the limit.
  double share() const;
  std::string table(Style style) const;

 private:
  const Row& ours(const std::string& input) const;
  double speed_up_on(const std::string& input) const;

  const Results& results_;
  Words finals_;
  Words peers_;
  Words cases_;
};

}  // namespace docs
