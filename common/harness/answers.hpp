#pragma once

#include <map>
#include <string>

#include "harness/agenda.hpp"
#include "harness/recorded.hpp"
#include "harness/result.hpp"

namespace harness {

/// Gathers the rows' results, in any order, into a table for each question.
class Answers {
 public:
  Answers(const Chapter& chapter, const Agenda& agenda, const Options& options) : agenda_(agenda), options_(options), recorded_(chapter, options) {}

  /// Returns the text of the questions that this row completes.
  std::string add(const Row& row, const Section& outcome);

  /// All the text so far.
  const std::string& text() const { return text_; }

  /// What `--lane-map-svg` gets.
  std::string lane_map_picture() const;

 private:
  std::string answer(const Item& item) const;
  const sim::KernelProfile* busiest_kernel(const std::string& row) const;

  const Agenda& agenda_;
  const Options& options_;
 Recorded recorded_;
  std::map<std::string, Section> outcomes_;  // By row.
  std::size_t answered_ = 0;
  std::string text_;
};

}  // namespace harness
