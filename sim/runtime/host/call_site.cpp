#include "sim/runtime/host/call_site.hpp"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "sim/ptx/module.hpp"
#include "sim/runtime/host/host_lines.hpp"
#include "sim/runtime/host/the.hpp"

namespace sim::runtime {
namespace {

const std::vector<SourceLine>& remembered_lines_at(const void* instruction) {
  auto [entry, is_new] =
      the<std::map<const void*, std::vector<SourceLine>>>().try_emplace(instruction);
  if (is_new) entry->second = lines_at(instruction);
  return entry->second;
}

bool is_programs(const SourceLine& source) {
  // nvcc writes a stub for each kernel, into a file that it deletes.
  return source.line != 0 && !ptx::is_in_toolkit(source.file) && !source.file.ends_with(".stub.c");
}

}  // namespace

CallSite CallSite::from(const void* first, bool is_return_address) {
  std::array<void*, 40> frames{};
  const auto end = frames.begin() + backtrace(frames.data(), frames.size());
  // A return address lies just past its call, which may be on the next line.
  const auto call_before = [](const void* address) {
    return static_cast<const char*>(address) - 1;
  };
  Stack stack = {is_return_address ? call_before(first) : first};
  if (const auto found = std::find(frames.begin(), end, first); found != end) {
    std::transform(found + 1, end, std::back_inserter(stack), call_before);
  }
  return CallSite(&*the<std::set<Stack>>().insert(std::move(stack)).first);
}

CallSite CallSite::returning_to(const void* address) { return from(address, true); }

CallSite CallSite::interrupted_at(const void* instruction) { return from(instruction, false); }

SourceLine CallSite::line() const {
  if (stack_ == nullptr) return {};
  for (const void* instruction : *stack_) {
    const std::vector<SourceLine>& lines = remembered_lines_at(instruction);
    if (const auto own = std::ranges::find_if(lines, is_programs); own != lines.end()) return *own;
  }
  return {};
}

bool CallSite::is_own() const {
  if (stack_ == nullptr) return false;
  const std::vector<SourceLine>& lines = remembered_lines_at(stack_->front());
  return !lines.empty() && is_programs(lines.front());
}

}  // namespace sim::runtime
