#include "sim/explain/hazard_text.hpp"

#include <fmt/format.h>

#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim {
namespace {

std::string quoted_line(const SourceLine& source) {
  const std::string text = source_text(source);
  if (text.empty()) return {};
  return clip(fmt::format("{:>7} | {}", source.line, text), support::text_columns) + '\n';
}

std::string heading(const SourceLine& source, std::string_view kind) {
  if (source.line == 0) return fmt::format("warploops: {}\n", kind);
  return fmt::format("{}: {}\n{}", place(source), kind, quoted_line(source));
}

}  // namespace

std::string_view name_of(StopKind kind) {
  switch (kind) {
      // clang-format off
    case StopKind::none: return "none";
    case StopKind::illegal_address: return "illegal-address";
    case StopKind::misaligned_address: return "misaligned-address";
    case StopKind::trap: return "trap";
    case StopKind::assertion: return "assertion";
    case StopKind::deadlock: return "deadlock";
    case StopKind::budget: return "budget";
    case StopKind::stack_overflow: return "stack-overflow";
    case StopKind::unsupported: return "unsupported";
    case StopKind::out_of_memory: return "out-of-memory";
      // clang-format on
  }
  return "unknown";
}

std::string hazard_text(const Hazard& hazard) {
  std::string text = heading(hazard.source, name_of(hazard.kind));
  if (hazard.other.line != 0 && hazard.other != hazard.source) {
    text += heading(hazard.other, hazard.kind == HazardKind::race ? "the other access is here"
                                                                  : "the others are here");
  }
  return text + paragraph(hazard.message);
}

std::string stop_text(const Stop& stop) {
  if (!stop || stop.kind == StopKind::illegal_address || stop.kind == StopKind::deadlock) return {};
  return heading(stop.source, name_of(stop.kind)) + paragraph(stop.message);
}

std::string problems_text(const Profile& profile) {
  std::string text;
  for (const Hazard& hazard : profile.hazards) text += hazard_text(hazard);
  return text + stop_text(profile.stop);
}

}  // namespace sim
