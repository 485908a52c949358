#pragma once

#include <memory>
#include <string>

#include "harness/agenda.hpp"
#include "harness/result.hpp"

namespace harness {

/// Runs rows, in any order. What a row gives does not depend on those before it.
class Runner {
 public:
  Runner(const Agenda& agenda, const Options& options) : agenda_(agenda), options_(options) {}

  /// The row's input, with its one result.
  Section run(const Row& row);

  /// What `--output` gets.
  const std::string& answer() const { return answer_; }

 private:
  const Agenda& agenda_;
  const Options& options_;
  std::string loaded_case_;
  std::unique_ptr<Workload> workload_;  // Only one at a time: they fill the card.

  std::string answer_;
};

}  // namespace harness
