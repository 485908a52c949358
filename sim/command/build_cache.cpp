#include "sim/command/build_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

#include "support/text_file.hpp"

namespace sim::command {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using support::Outcome;

constexpr std::uintmax_t default_max_bytes = 256 << 20;
constexpr const char* entry_extension = ".built";

/// When the file was last written or replaced, in nanoseconds; 0 if it is not there. Unlike the
/// time of modification, no `cp -p` or `tar` can set this back.
std::int64_t last_change(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return 0;
  return (status.st_ctim.tv_sec * 1'000'000'000) + status.st_ctim.tv_nsec;
}

std::int64_t now() {
  using namespace std::chrono;
  return duration_cast<nanoseconds>(system_clock::now().time_since_epoch()).count();
}

/// With what else sways a build: this very program, the current folder, and the environment.
std::string key_of(support::Words recipe) {
  recipe.insert(recipe.end(), {std::to_string(last_change("/proc/self/exe")), fs::current_path()});
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "C_INCLUDE_PATH",
                           "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    const char* value = std::getenv(name);
    recipe.emplace_back(value == nullptr ? "" : value);
  }
  return fmt::format("{}", fmt::join(recipe, "\n"));
}

/// An entry is CBOR, which holds any bytes.
std::optional<Outcome> restore(const fs::path& file, const std::string& key,
                               const fs::path& product) {
  try {
    const json entry = json::from_cbor(support::read_file(file));
    if (entry.at("key") != key) return std::nullopt;
    for (const auto& [dependency, time] : entry.at("files").items()) {
      if (time != last_change(dependency)) return std::nullopt;
    }
    support::write_file(product, entry.at("product").get<std::string>());
    std::error_code ignored;
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);  // For `trim`.
    return Outcome{.ending = "was cached", .output = entry.at("output")};
  } catch (const std::exception&) {
    return std::nullopt;  // There is none, or it is damaged.
  }
}

}  // namespace

BuildCache::BuildCache() : BuildCache(PROGRAM_CACHE, default_max_bytes) {
  const char* folder = std::getenv("WARPLOOPS_PROGRAM_CACHE");
  if (folder != nullptr && *folder != '\0') folder_ = folder;
}

BuildCache::BuildCache(fs::path folder, std::uintmax_t max_bytes)
    : folder_(std::move(folder)), max_bytes_(max_bytes) {}

Outcome BuildCache::make(const support::Words& recipe, const fs::path& product,
                         const std::function<BuildStep()>& build) const {
  const std::string key = key_of(recipe);
  const fs::path file =
      folder_ / fmt::format("{:x}{}", std::hash<std::string>()(key), entry_extension);
  if (const auto cached = restore(file, key, product)) return *cached;

  const std::int64_t start = now();
  const auto [outcome, read, rivals] = build();
  if (!outcome.succeeded()) return outcome;
  json files = json::object();
  for (const std::string& rival : rivals) files[rival] = last_change(rival);
  for (const std::string& dependency : read) {
    const std::int64_t time = last_change(dependency);
    // It changed while we built, so the product may be of either version.
    if (time == 0 || time > start) return outcome;
    files[dependency] = time;
  }
  std::string entry;
  json::to_cbor({{"key", key},
                 {"files", files},
                 {"output", outcome.output},
                 {"product", support::read_file(product)}},
                entry);
  try {
    fs::create_directories(folder_);
    support::write_file(file, entry);
    trim();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it only costs time.
  }
  return outcome;
}

void BuildCache::trim() const {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code gone;  // Another run may be trimming too.
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    if (file.extension() == entry_extension)
      newest_first.emplace(fs::last_write_time(file, gone), file);
  }
  std::uintmax_t total = 0;
  for (const auto& [time, file] : newest_first) {
    const std::uintmax_t bytes = fs::file_size(file, gone);
    if (!gone) total += bytes;
    if (total > max_bytes_) fs::remove(file, gone);
  }
}

}  // namespace sim::command
