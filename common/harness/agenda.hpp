#pragma once

#include <string>
#include <vector>

#include "harness/chapter.hpp"
#include "harness/options.hpp"

namespace harness {

/// One step on one case.
struct Row {
  std::string name;  ///< STEP/CASE
  const Step* step;
  Case input;
  std::uint32_t multiprocessors;  ///< Of the simulator.
  bool always_runs = false;       ///< However long it takes.
};

/// A question with the rows that the command line leaves of it, case after case.
struct Item {
  const Question* question;
  std::vector<Row> rows;
};

/// What a run will do. It points into the chapter.
struct Agenda {
  std::vector<Item> items;
  std::string last_row;    ///< The name of the last row that is not a peer or a limit.
  std::string output_row;  ///< The name of the row whose answer `--output` gets; may be empty.

  /// Every row in order, those that several questions share only once.
  std::vector<const Row*> distinct_rows() const;
};

/// Applies the options to the chapter. It reads input files, but generates nothing.
Agenda make_agenda(const Chapter& chapter, const Options& options);

}  // namespace harness
