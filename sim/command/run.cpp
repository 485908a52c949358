#include "sim/command/run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "sim/command/journal.hpp"

namespace sim::command {
namespace {

Profile read_journal(int descriptor) {
  Profile profile;
  std::string pending;
  std::array<char, 1 << 16> piece{};
  for (ssize_t size = 0; (size = read(descriptor, piece.data(), piece.size())) > 0;) {
    for (const char byte : std::string_view(piece.data(), size)) {
      pending += byte;
      if (byte == '\n') replay(std::exchange(pending, {}), profile);
    }
  }
  return profile;
}

}  // namespace

Simulation run_on_simulator(const support::Words& words, const Options& options,
                            support::Output output) {
  // A child of another thread that kept the writing end would hold back the journal's end.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  const auto [reading, writing] = ends;
  const std::string assignment =
      fmt::format("{}={}", assignment_variable, to_text({writing, options}));
  support::Child child(
      {.words = words, .output = output, .environment = {assignment}, .inherited = writing});
  close(writing);
  Profile profile = read_journal(reading);
  close(reading);

  support::Outcome outcome = child.wait();
  if (!gpu_has_error_for(profile.stop.kind)) outcome.ending = "was stopped";
  if (!profile.clean() && outcome.succeeded()) outcome.exit_code = 1;
  return {std::move(outcome), std::move(profile)};
}

}  // namespace sim::command
