#pragma once

#include <functional>
#include <string>

#include "harness/agenda.hpp"
#include "harness/result.hpp"

namespace harness {

/// Has Google Benchmark call `run` for each row, in the order and as often as its flags say, and
/// print the JSON or CSV of `--benchmark_format`. Returns that of `--benchmark_out_format`.
std::string run_benchmarks(const Agenda& agenda, const Options& options,
                           const std::function<Section(const Row&)>& run);

}  // namespace harness
