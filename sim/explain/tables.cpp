#include "sim/explain/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "sim/explain/estimate.hpp"
#include "sim/explain/source.hpp"

namespace sim {
namespace {

/// Up to this many lines without counts are shown between two that have some.
constexpr std::uint32_t longest_gap = 4;

std::string unless_zero(std::uint64_t count) { return count == 0 ? "" : compact(count); }

/// `480 8.0x`: 480 sectors, eight times the fewest possible.
std::string sectors(std::uint64_t touched, std::uint64_t fewest) {
  if (fewest == 0) return "";
  const double ratio = static_cast<double>(touched) / static_cast<double>(fewest);
  return fmt::format("{} {:>3.{}f}x", compact(touched), ratio, ratio < 9.95 ? 1 : 0);
}

struct Column {
  const char* heading;
  std::size_t width;
  const char* meaning;
  std::string (*cell)(const Counts&);
};

using Columns = std::vector<Column>;

/// The columns that have something to say of `total`. The rest would take room from the source.
Columns columns_for(const Counts& total) {
  Columns columns = {
      {"instr", 5, "warp instructions",
       [](const Counts& of) { return compact(of.warp_instructions); }},
      {"lanes", 5, "active, of 32",
       [](const Counts& of) { return fmt::format("{:.1f}", of.active_lanes()); }},
      {"loads", 10, "32-byte sectors, and how many times the fewest possible that is",
       [](const Counts& of) { return sectors(of.load_sectors, of.ideal_load_sectors); }},
      {"stores", 10, "sectors likewise",
       [](const Counts& of) { return sectors(of.store_sectors, of.ideal_store_sectors); }},
      {"banks", 5, "conflicts in shared memory",
       [](const Counts& of) { return unless_zero(of.bank_conflicts); }},
      {"atom", 5, "atomics", [](const Counts& of) { return unless_zero(of.atomics); }},
      {"sync", 5, "warps' arrivals at barriers",
       [](const Counts& of) { return unless_zero(of.barriers); }}};
  std::erase_if(columns, [&](const Column& column) { return column.cell(total).empty(); });
  return columns;
}

std::string headings(const Columns& columns) {
  std::string text;
  for (const Column& column : columns) text += fmt::format("{:>{}} ", column.heading, column.width);
  return text;
}

std::string cells(const Columns& columns, const Counts& counts) {
  std::string text;
  for (const Column& column : columns)
    text += fmt::format("{:>{}} ", column.cell(counts), column.width);
  return text;
}

std::string annotated_file(const std::string& file, const Columns& columns,
                           const std::map<std::uint32_t, Counts>& counted) {
  const std::vector<std::string> lines = source_lines(file);
  const std::string no_counts(headings(columns).size(), ' ');
  std::string text = fmt::format("{}     {}\n", no_counts, file.substr(file.rfind('/') + 1));
  std::uint32_t next = 0;
  const auto show = [&](const std::string& counts) {
    const std::string source = next >= 1 && next <= lines.size() ? lines[next - 1] : "";
    text += clip(fmt::format("{}{:>4} {}", counts, next, source), text_columns) + '\n';
    ++next;
  };
  for (const auto& [line, counts] : counted) {
    if (next == 0 || line - next > longest_gap) {
      if (next != 0) text += no_counts + " ...\n";
      next = line;
    }
    while (next < line) show(no_counts);
    show(cells(columns, counts));
  }
  return text;
}

std::string time_text(double seconds) {
  if (seconds < 1e-3) return fmt::format("{:.1f} us", seconds * 1e6);
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1e3) : fmt::format("{:.1f} s", seconds);
}

}  // namespace

std::string annotated_source(const KernelProfile& kernel) {
  std::map<std::string, std::map<std::uint32_t, Counts>> files;
  for (const auto& [source, counts] : kernel.lines) files[source.file][source.line] += counts;
  const Columns columns = columns_for(kernel.counts);
  std::string text =
      fmt::format("{}\n{}line\n", clip(kernel.name, text_columns), headings(columns));
  for (const auto& [file, counted] : files) text += annotated_file(file, columns, counted);
  return text + cells(columns, kernel.counts) + " all\n";
}

std::string kernel_table(const Profile& profile, std::uint32_t multiprocessors) {
  std::vector<double> seconds(profile.kernels.size());
  for (const Operation& operation : profile.operations) {
    if (operation.kind != OperationKind::launch) continue;
    seconds[operation.kernel] += estimate(operation, multiprocessors).seconds;
  }
  std::size_t name_width = 6;
  for (const KernelProfile& kernel : profile.kernels) {
    name_width = std::clamp<std::size_t>(short_name(kernel.name).size(), name_width, 29);
  }
  const auto row = [&](const std::string& name, const std::string& launches,
                       const std::string& counts, const std::string& time) {
    return fmt::format("{:{}} {:>8} {}{:>9}\n", clip(name, name_width), name_width, launches,
                       counts, time);
  };
  const Columns columns = columns_for(profile.counts());
  std::string text = row("kernel", "launches", headings(columns), "estimate");
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const KernelProfile& kernel = profile.kernels[i];
    text += row(short_name(kernel.name), compact(kernel.launches), cells(columns, kernel.counts),
                time_text(seconds[i]));
  }
  std::string legend;
  for (const Column& column : columns)
    legend += fmt::format("{}: {}. ", column.heading, column.meaning);
  return text + paragraph(fmt::format("{}estimate: by a model of an H100 with {} multiprocessors.",
                                      legend, multiprocessors));
}

}  // namespace sim
