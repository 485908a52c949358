#include "harness/step.hpp"

#include <fmt/format.h>

#include <array>

namespace harness {

std::string_view name_of(Role role) {
  constexpr std::array names = {"step", "flawed", "final", "peer", "limit"};
  return names.at(static_cast<int>(role));
}

Forecast repeating(std::int64_t count, double seconds_each, const char* what) {
  return {static_cast<double>(count) * seconds_each,
          fmt::format("{} {}", fmt::group_digits(count), what)};
}

Step Step::flawed() && {
  role = Role::flawed;
  return std::move(*this);
}

Step Step::caught_by_simulator() && {
  fails_on_gpu = false;
  return std::move(*this).flawed();
}

Step Step::only_on_simulator() && {
  runs_on_gpu = false;
  return std::move(*this).caught_by_simulator();
}

Step Step::library() && {
  role = Role::final;
  return std::move(*this);
}

Step Step::peer() && {
  role = Role::peer;
  return std::move(*this);
}

Step Step::on_host() && {
  runs_on_host = true;
  return std::move(*this);
}

Step Step::slow_when(Forecast (*guess)(const Workload&)) && {
  forecast = guess;
  return std::move(*this);
}

Step Step::unless(std::string (*reason)()) && {
  why_unavailable = reason;
  return std::move(*this);
}

Step Step::tried_on(std::string input) && {
  copy_input = std::move(input);
  return std::move(*this);
}

const Step& limit_step() {
  static const Step limit{
      .name = "limit",
      .prepare = [](const Workload& input) { return Plan{.call = [&] { input.run_limit(); }}; },
      .role = Role::limit};
  return limit;
}

}  // namespace harness
