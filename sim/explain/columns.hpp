#pragma once

/// \file
/// The columns of a table of counts. The chapters' tables, `course sim`, the labs' feedback, the
/// lessons and both JSON reports take them from here.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "sim/explain/profile.hpp"

namespace sim {

/// One thing that the simulator counts, and what it is called where.
struct Column {
  std::string_view name;     ///< In a lesson's request for a table.
  std::string_view heading;  ///< In a terminal.
  std::string_view title;    ///< On a page.
  std::string_view meaning;  ///< In a legend.
  std::string_view field;    ///< In JSON.
  std::uint64_t Counts::* count = nullptr;
  std::uint64_t Counts::* fewest = nullptr;  ///< Of sectors: how few could hold the same bytes.

  /// Whether it is the mean over warp instructions, and not a total.
  bool is_mean() const { return count == &Counts::lane_instructions; }

  double value(const Counts& counts) const;

  /// A total as `12.3k`, a mean as `18.7`, and sectors as `6.9×` the fewest, or `–` if none.
  std::string text(const Counts& counts) const;
  /// The same, of the counters that `benchmark_counters` gave.
  std::string text(const std::map<std::string, double>& counters) const;
};

namespace columns {

inline constexpr Column instructions = {.name = "instructions",
                                        .heading = "instr",
                                        .title = "Warp instructions",
                                        .meaning = "warp instructions",
                                        .field = "warp_instructions",
                                        .count = &Counts::warp_instructions};
inline constexpr Column lanes = {.name = "lanes",
                                 .heading = "lanes",
                                 .title = "Active lanes, of 32",
                                 .meaning = "active, of 32",
                                 .field = "active_lanes",
                                 .count = &Counts::lane_instructions};
inline constexpr Column loads = {
    .name = "loads",
    .heading = "loads",
    .title = "Sectors loaded, over the fewest",
    .meaning = "32-byte sectors, and how many times the fewest possible that is",
    .field = "load_sectors",
    .count = &Counts::load_sectors,
    .fewest = &Counts::ideal_load_sectors};
inline constexpr Column stores = {.name = "stores",
                                  .heading = "stores",
                                  .title = "Sectors stored, over the fewest",
                                  .meaning = "sectors likewise",
                                  .field = "store_sectors",
                                  .count = &Counts::store_sectors,
                                  .fewest = &Counts::ideal_store_sectors};
inline constexpr Column conflicts = {.name = "conflicts",
                                     .heading = "bank",
                                     .title = "Bank conflicts",
                                     .meaning = "bank conflicts in shared memory",
                                     .field = "bank_conflicts",
                                     .count = &Counts::bank_conflicts};
inline constexpr Column atomics = {.name = "atomics",
                                   .heading = "atom",
                                   .title = "Atomics",
                                   .meaning = "atomics",
                                   .field = "atomics",
                                   .count = &Counts::atomics};
inline constexpr Column barriers = {.name = "barriers",
                                    .heading = "bar",
                                    .title = "Barriers",
                                    .meaning = "warps' arrivals at barriers",
                                    .field = "barriers",
                                    .count = &Counts::barriers};
/// Of a whole profile, so it has no member of `Counts`.
inline constexpr Column launches = {.name = "launches",
                                    .heading = "grids",
                                    .title = "Launches",
                                    .meaning = "kernel launches",
                                    .field = "launches"};

/// Those that a kernel, or one line of it, has.
inline constexpr std::array of_counts = {instructions, lanes,   loads,   stores,
                                         conflicts,    atomics, barriers};
/// Those that a profile has.
inline constexpr std::array of_profile = {instructions, lanes,   loads,    stores,
                                          conflicts,    atomics, barriers, launches};

}  // namespace columns

/// Every column of `profile`, under its field in a chapter's JSON report.
std::map<std::string, double> benchmark_counters(const Profile& profile);

}  // namespace sim
