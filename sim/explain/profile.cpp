#include "sim/explain/profile.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace sim {
namespace {

/// The index of the item whose `key` member is `value`. The item is added if there is none.
template <class Item, class Key>
std::size_t find_or_add(std::vector<Item>& items, Key Item::* key, const Key& value) {
  const auto index = std::ranges::find(items, value, key) - items.begin();
  if (index == std::ssize(items)) items.emplace_back().*key = value;
  return index;
}

std::uint64_t traced_instructions(const std::vector<WarpTrace>& traces) {
  std::uint64_t total = 0;
  for (const WarpTrace& trace : traces) {
    for (const TraceStep& step : trace.steps) total += step.instructions;
  }
  return total;
}

void add_launch(KernelProfile& kernel, const LaunchReport& report) {
  ++kernel.launches;
  kernel.launched_at = report.launched_at;
  kernel.counts += report.counts;
  std::vector<std::uint32_t> new_index;
  for (const LineCounts& line : report.lines) {
    new_index.push_back(find_or_add(kernel.lines, &LineCounts::source, line.source));
    kernel.lines[new_index.back()].counts += line.counts;
  }
  if (traced_instructions(report.traces) <= traced_instructions(kernel.traces)) return;
  kernel.traces = report.traces;
  for (WarpTrace& trace : kernel.traces) {
    for (TraceStep& step : trace.steps) step.line = new_index.at(step.line);
  }
}

}  // namespace

void Profile::add(const LaunchReport& report, bool from_graph) {
  const std::size_t kernel = find_or_add(kernels, &KernelProfile::name, demangle(report.kernel));
  add_launch(kernels[kernel], report);
  operations.push_back({.from_graph = from_graph,
                        .kernel = kernel,
                        .grid = report.grid,
                        .block = report.block,
                        .counts = report.counts,
                        .timing = report.timing});
  for (const Hazard& hazard : report.hazards) add(hazard, Level::hazard);
  for (const Hazard& note : report.notes) add(note, Level::note);
  add_stop(report.stop);
}

void Profile::add(const Hazard& hazard, Level level) {
  const auto is_repeat = [&](const Hazard& known) { return same_bug(known, hazard); };
  if (std::ranges::any_of(hazards, is_repeat)) return;
  if (level == Level::note) {
    if (std::ranges::none_of(notes, is_repeat)) notes.push_back(hazard);
    return;
  }
  std::erase_if(notes, is_repeat);
  // A failed call is reported late, and is likely to be the cause of the rest.
  const auto is_later = [&](const Hazard& known) {
    return hazard.kind == HazardKind::failed_call && known.kind != hazard.kind;
  };
  hazards.insert(std::ranges::find_if(hazards, is_later), hazard);
}

void Profile::add_stop(const Stop& another) {
  if (another) stop = another;
}

void Profile::add_refusal(const std::string& reason) {
  if (std::ranges::find(refusals, reason) == refusals.end()) refusals.push_back(reason);
}

Counts Profile::counts() const {
  Counts total;
  for (const KernelProfile& kernel : kernels) total += kernel.counts;
  return total;
}

std::uint64_t Profile::launches() const {
  return std::ranges::count(operations, OperationKind::launch, &Operation::kind);
}

const KernelProfile* Profile::busiest_kernel() const {
  if (kernels.empty()) return nullptr;
  return &*std::ranges::max_element(
      kernels, {}, [](const KernelProfile& kernel) { return kernel.counts.warp_instructions; });
}

Profile Profile::timed_part() const {
  const auto next_event = [&](auto from) {
    return std::ranges::find(from, operations.end(), OperationKind::event, &Operation::kind);
  };
  const auto start = next_event(operations.begin());
  const auto first = start == operations.end() ? operations.begin() : start + 1;
  Profile part = {{first, next_event(first)}, {}, hazards, refusals, stop, notes};
  for (Operation& operation : part.operations) {
    if (operation.kind != OperationKind::launch) continue;
    const KernelProfile& whole = kernels[operation.kernel];
    operation.kernel = find_or_add(part.kernels, &KernelProfile::name, whole.name);
    if (part.kernels[operation.kernel].launches == 0)
      part.kernels[operation.kernel].lines = whole.lines;
    ++part.kernels[operation.kernel].launches;
    part.kernels[operation.kernel].counts += operation.counts;
  }
  return part;
}

bool same_bug(const Hazard& a, const Hazard& b) {
  return a.kind == b.kind && a.source == b.source && a.other == b.other;
}

bool gpu_has_error_for(StopKind kind) {
  return kind != StopKind::deadlock && kind != StopKind::budget && kind != StopKind::unsupported &&
         kind != StopKind::out_of_memory;
}

std::string demangle(const std::string& symbol) {
  // With -rdc, a name that is `static` comes after this prefix, a length, and its file's id.
  std::string name = symbol;
  if (const std::string_view prefix = "__nv_static_"; symbol.starts_with(prefix)) {
    char* id = nullptr;
    const std::uint16_t length = std::strtoul(&symbol[prefix.size()], &id, 10);
    name = id;
    name.erase(0, length + 2);
  }
  // Without this test an `extern "C"` kernel named `f` would come out as the type `float`.
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

std::string short_name(const std::string& name) {
  constexpr std::size_t longest_arguments = 28;
  std::string own;        // The last word outside all brackets.
  std::string arguments;  // Its template's.
  int depth = 0;
  bool is_in_template = false;
  for (const char letter : name) {
    if (depth == 0) is_in_template = letter == '<';
    if (letter == '<' || letter == '(') ++depth;
    if (is_in_template) arguments += letter;
    if (depth == 0) own += letter;
    if (depth == 0 && (letter == ':' || letter == ' ')) own = arguments = "";
    if (letter == '>' || letter == ')') --depth;
  }
  // Without their namespaces, too.
  std::erase(arguments, ' ');
  for (std::size_t end = 0; (end = arguments.find("::")) != std::string::npos;) {
    const std::size_t begin = arguments.find_last_of("<,", end) + 1;
    arguments.erase(begin, end + 2 - begin);
  }
  return own + (arguments.size() <= longest_arguments ? arguments : "<...>");
}

}  // namespace sim
