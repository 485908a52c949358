// Damaged PTX must end in an error, a stop or a result, and never in a crash: the sanitizers judge.
// WARPLOOPS_MUTATIONS=N tries more than the usual few hundred.
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>

#include "sim/device.hpp"
#include "support/text_file.hpp"

namespace {

enum class Outcome : std::uint8_t { refused, stopped, hazard, clean };

Outcome load_and_run(const std::string& ptx, const char* kernel) try {
  sim::Options options;
  options.multiprocessors = 1;
  options.l2_bytes = 1024;
  options.launch_budget = 3000;
  options.memory_bytes = 16 << 20;
  options.trace.warps = 1;
  const auto device = sim::make_machine(options);
  const sim::Address array = device->allocate(4096);
  device->fill(array, std::byte{0}, 4096);

  sim::Launch launch;
  launch.kernel = device->kernel(device->load(ptx), kernel).id;
  launch.grid = {2};
  launch.block = {40};
  launch.arguments.resize(sizeof(array));
  std::memcpy(launch.arguments.data(), &array, sizeof(array));
  const sim::LaunchReport report = device->launch(launch);
  if (report.stop) return Outcome::stopped;
  return report.hazards.empty() ? Outcome::clean : Outcome::hazard;
} catch (const sim::Error&) {
  return Outcome::refused;
}

/// Most changes put one word in the place of another of its kind, so that they get past the reader.
class Mutator {
 public:
  explicit Mutator(const std::string& ptx) : ptx_(ptx) {
    constexpr const char* separators = " \t\n,;[]{}()+@!<>|";
    for (std::size_t at = 0; at < ptx.size(); at = ptx.find_first_not_of(separators, at)) {
      const std::size_t end = std::min(ptx.find_first_of(separators, at), ptx.size());
      const std::string_view word = std::string_view(ptx).substr(at, end - at);
      const bool is_skipped = word == ".loc" || word.starts_with("//") || word == ".b8";
      if (!is_skipped) words_.push_back(word);
      at = is_skipped ? ptx.find('\n', at) : end;
    }
    for (const std::string_view word : words_) alike_[kind_of(word)].push_back(word);
    alike_['0'].insert(alike_['0'].end(), {"-1", "31", "32", "65536", "2147483647", "4294967296",
                                           "0x8000000000000000", "0f7FC00000"});
  }

  std::string mutate(std::uint32_t seed) {
    random_.seed(seed);
    // Going backwards keeps the places of the changes still to come.
    std::map<std::size_t, std::string_view, std::greater<>> places;
    for (std::size_t count = 1 + below(3); count > 0; --count) {
      const std::string_view word = pick(words_);
      places[word.data() - ptx_.data()] = word;
    }
    std::string text = ptx_;
    for (const auto& [at, word] : places) change(text, std::min(at, text.size()), word);
    return text;
  }

 private:
  static char kind_of(std::string_view word) {
    if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) return '0';
    return word[0] >= 'a' && word[0] <= 'z' ? 'a' : word[0];
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string_view pick(const std::vector<std::string_view>& words) {
    return words[below(words.size())];
  }

  void change(std::string& text, std::size_t at, std::string_view word) {
    const std::string_view other = pick(alike_[kind_of(word)]);
    const std::size_t line = text.rfind('\n', at) + 1;
    switch (below(16)) {
      case 0:
        text.insert(at, 1, static_cast<char>(random_()));
        break;
      case 1:
        text.erase(at, below(2) == 0 ? below(200) : std::string::npos);
        break;
      case 2:
      case 3:
        text.erase(line, text.find('\n', at) - line);
        break;
      case 4:
      case 5:
        text.insert(line, "@" + std::string(below(2) == 0 ? "!" : "") + "%p1 ");
        break;
      case 6:
      case 7:  // Another type, or another last modifier.
        text.replace(at, word.size(),
                     std::string(word.substr(0, word.rfind('.')))
                         .append(other.substr(std::min(other.rfind('.'), other.size()))));
        break;
      default:
        text.replace(at, word.size(), other);
    }
  }

  const std::string& ptx_;
  std::vector<std::string_view> words_;
  std::map<char, std::vector<std::string_view>> alike_;
  std::mt19937 random_;
};

}  // namespace

TEST_CASE("mutations of real PTX never crash the reader or the machine", "[mutations]") {
  const std::string ptx = support::read_file(SAMPLE_PTX);
  const std::array kernels = {"calls", "arithmetic", "together"};
  for (const char* kernel : kernels) REQUIRE(load_and_run(ptx, kernel) == Outcome::clean);

  const char* wanted = std::getenv("WARPLOOPS_MUTATIONS");
  const std::uint32_t count = wanted == nullptr ? 600 : std::stoul(wanted);
  Mutator mutator(ptx);
  std::map<Outcome, std::uint32_t> outcomes;
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    INFO("seed " << seed);
    ++outcomes[load_and_run(mutator.mutate(seed), kernels[seed % kernels.size()])];
  }
  // They must reach the machine, not only the reader.
  CHECK(outcomes[Outcome::refused] > count / 20);
  CHECK(outcomes[Outcome::stopped] > count / 20);
  CHECK(outcomes[Outcome::clean] > count / 20);
}
