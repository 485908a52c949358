#include <fmt/format.h>

#include <map>

#include "sim/explain/advice.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim {
namespace {

std::string_view in_words(std::string_view bound) {
  static const std::map<std::string_view, std::string_view> words = {
      {"launches", "starting kernels and blocks, with little to do in each"},
      {"latency", "latency: its warps wait for one step after another"},
      {"instructions", "its instructions"},
      {"shared memory", "shared memory and shuffles"},
      {"L1", "its requests to the L1 cache"},
      {"L2", "its traffic to the L2 cache"},
      {"memory", "the memory's bandwidth"},
      {"atomics", "atomics that queue for one address"}};
  return words.contains(bound) ? words.at(bound) : bound;
}

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::string_view names[] = {"divergence", "uncoalesced-loads", "uncoalesced-stores", "bank-conflicts",
                                        "queued-atomics", "imbalance", "few-threads", "many-launches"};
  return names[static_cast<int>(cause)];
}

std::string advice_text(const KernelProfile& kernel, const Advice& advice) {
  std::string text = support::wrap(fmt::format("{} is bound by {}{}.{}", short_name(kernel.name), in_words(advice.bound),
                                               advice.leaves_card_idle ? ", on a full card" : "",
                                               advice.findings.empty() ? " No waste stands out." : ""), 0);
  for (const Finding& finding : advice.findings) {
    text += heading(finding.source, fmt::format("{}, an estimated gain of up to {}", name_of(finding.cause), support::times(finding.gain)));
    text += paragraph(finding.message) + fmt::format("  Lesson: {}\n", finding.lesson);
  }
  return text;
}

}  // namespace sim
