#include "sim/explain/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "sim/explain/advice.hpp"
#include "sim/explain/columns.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim {
namespace {

/// Up to this many lines without counts are shown between two that have some.
constexpr std::uint32_t longest_gap = 4;

using Columns = std::vector<Column>;

std::string amount(std::uint64_t count) { return support::amount(static_cast<double>(count)); }

/// The columns that have something to say of `total`. The rest would take room from the source.
Columns columns_for(const Counts& total) {
  Columns shown(columns::of_counts.begin(), columns::of_counts.end());
  std::erase_if(shown, [&](const Column& column) { return column.value(total) == 0; });
  return shown;
}

/// Sectors are shown as `480  8.0×`: how many, and how many times the fewest.
std::string cell(const Column& column, const Counts& counts) {
  if (column.value(counts) == 0) return "";
  if (!column.fewest) return column.text(counts);
  return fmt::format("{} {:>5}", amount(counts.*column.count), column.text(counts));
}

std::string padded(const Column& column, std::string_view text) {
  return fmt::format("{:>{}} ", text, column.fewest ? 11 : 5);
}

std::string headings(const Columns& columns) {
  std::string text;
  for (const Column& column : columns) text += padded(column, column.heading);
  return text;
}

std::string cells(const Columns& columns, const Counts& counts) {
  std::string text;
  for (const Column& column : columns) text += padded(column, cell(column, counts));
  return text;
}

std::string narrowly_padded(const Column& column, std::string_view text) {
  return fmt::format(" {:>{}}", text, column.fewest ? 6 : 5);
}

std::string annotated_file(const std::string& file, const Columns& columns,
                           const std::map<std::uint32_t, Counts>& counted) {
  const std::vector<std::string> lines = source_lines(file);
  const std::string no_counts(headings(columns).size(), ' ');
  std::string text = fmt::format("{}     {}\n", no_counts, file.substr(file.rfind('/') + 1));
  std::uint32_t next = 0;
  const auto show = [&](const std::string& counts) {
    const std::string source = next >= 1 && next <= lines.size() ? lines[next - 1] : "";
    text += clip(fmt::format("{}{:>4} {}", counts, next, source), support::text_columns) + '\n';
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

}  // namespace

std::string annotated_source(const KernelProfile& kernel) {
  std::map<std::string, std::map<std::uint32_t, Counts>> files;
  for (const auto& [source, counts] : kernel.lines) files[source.file][source.line] += counts;
  const Columns columns = columns_for(kernel.counts);
  std::string text =
      fmt::format("{}\n{}line\n", clip(kernel.name, support::text_columns), headings(columns));
  for (const auto& [file, counted] : files) text += annotated_file(file, columns, counted);
  return text + cells(columns, kernel.counts) + " all\n";
}

std::string kernel_table(const Profile& profile, std::uint32_t multiprocessors) {
  std::size_t name_width = 6;
  for (const KernelProfile& kernel : profile.kernels) {
    name_width = std::clamp<std::size_t>(short_name(kernel.name).size(), name_width, 36);
  }
  const auto row = [&](const std::string& name, const std::string& launches,
                       const std::string& counts, const std::string& time, const std::string& if_full) {
    return fmt::format("{:{}} {:>8} {}{:>9}{:>9}\n", clip(name, name_width), name_width, launches, counts, time, if_full);
  };
  const Columns columns = columns_for(profile.counts());
  std::string table = row("kernel", "launches", headings(columns), "estimate", "if full");
  std::string advice_for_all;
  bool is_too_small = false;
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    const KernelProfile& kernel = profile.kernels[i];
    const Advice advice = advise(profile, i, multiprocessors);
    table += row(short_name(kernel.name), amount(kernel.launches), cells(columns, kernel.counts),
                 support::duration(advice.seconds), support::duration(advice.seconds_if_full));
    advice_for_all += '\n' + advice_text(kernel, advice);
    is_too_small |= advice.leaves_card_idle;
  }
  std::string legend;
  for (const Column& column : columns) legend += fmt::format("{}: {}. ", column.heading, column.meaning);
  table += paragraph(fmt::format("{}estimate: by a model of an H100 with {} multiprocessors. if full: its share of a card that is kept full of such work.", legend, multiprocessors));
  if (is_too_small) {
    table += paragraph("This input leaves the card nearly empty, which can reverse the order of two kernels. For a large input, rank them by `if full`.");
  }
  return table + advice_for_all;
}

std::string count_headings() {
  std::string text;
  for (const Column& column : columns::of_profile) text += narrowly_padded(column, column.heading);
  return text;
}

std::string count_cells(const Profile& profile) {
  const std::map counters = benchmark_counters(profile);
  std::string text;
  for (const Column& column : columns::of_profile) {
    text += narrowly_padded(column, column.text(counters));
  }
  return text;
}

}  // namespace sim
