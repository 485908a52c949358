#include "sim/explain/hazard_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim {
namespace {

std::string quoted_line(const SourceLine& source) {
  const std::string text = source_text(source);
  if (text.empty()) return {};
  return clip(fmt::format("{:>7} | {}", source.line, text), support::text_columns) + '\n';
}

}  // namespace

std::string heading(const SourceLine& source, std::string_view title) {
  if (source.line == 0) return fmt::format("warploops: {}\n", title);
  return fmt::format("{}: {}\n{}", place(source), title, quoted_line(source));
}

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
    case StopKind::interrupted: return "interrupted";
      // clang-format on
  }
  return "unknown";
}

std::string explanation(const Hazard& hazard) {
  return hazard.advice.empty() ? hazard.message : hazard.message + ' ' + hazard.advice;
}

std::vector<Mention> mentions(const Hazard& hazard) {
  std::vector<Mention> all;
  const auto add = [&](const Mention& mention) {
    if (mention.source.line == 0 || mention.source == hazard.source) return;
    if (std::ranges::count(all, mention.source, &Mention::source) == 0) all.push_back(mention);
  };
  add({hazard.other, hazard.other_role});
  std::ranges::for_each(hazard.related, add);
  return all;
}

std::string hazard_text(const Hazard& hazard, Level level) {
  std::string text =
      heading(hazard.source,
              fmt::format("{}{}", level == Level::note ? "note: " : "", name_of(hazard.kind)));
  for (const auto& [source, role] : mentions(hazard)) text += heading(source, role);
  return text + paragraph(explanation(hazard));
}

std::string stop_text(const Stop& stop) {
  const bool has_hazard = stop.kind == StopKind::illegal_address ||
                          stop.kind == StopKind::misaligned_address ||
                          stop.kind == StopKind::deadlock;
  if (!stop || has_hazard) return {};
  return heading(stop.source, name_of(stop.kind)) + paragraph(stop.message);
}

std::string notes_text(const Profile& profile) {
  std::string text;
  for (const Hazard& note : profile.notes) text += hazard_text(note, Level::note);
  return text;
}

std::string problems_text(const Profile& profile) {
  std::string text;
  for (const Hazard& hazard : profile.hazards) text += hazard_text(hazard);
  return text + stop_text(profile.stop);
}

}  // namespace sim
