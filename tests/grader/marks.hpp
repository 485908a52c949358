#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "grader/engine/mark.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

/// Replaces the first `from` by `to`.
struct Edit {
  std::string from;
  std::string to;
};

inline const sandbox::Sandbox& the_sandbox() {
  static const sandbox::Sandbox sandbox(marking::readable_files());
  return sandbox;
}

inline marking::Mark mark_file(const marking::Lab& lab, const std::filesystem::path& file,
                               std::uint64_t seed = marking::public_seed) {
  return mark(lab, file, seed, info(lab).weights, the_sandbox());
}

/// Marks a lab's solution with some edits.
inline marking::Mark mark_edited(std::string_view name, const std::vector<Edit>& edits) {
  const marking::Lab& lab = marking::find_lab(name);
  std::string source = support::read_file(info(lab).solution);
  for (const auto& [from, to] : edits) {
    const std::size_t at = source.find(from);
    if (at == std::string::npos) FAIL("the solution no longer has: " << from);
    source.replace(at, from.size(), to);
  }
  const support::TemporaryFolder folder;
  return mark_file(lab, folder.write("answer.cu", source));
}

/// Requires that this verdict fails, and that the feedback gives all these reasons.
inline void check_fails(const marking::Mark& mark, std::string_view verdict,
                        const std::vector<std::string_view>& reasons) {
  const std::string feedback = feedback_text(mark);
  INFO(feedback);
  CHECK(mark.points() < mark.max_points());
  CHECK(std::ranges::count(mark.verdicts, verdict, &marking::Verdict::name) == 1);
  for (const marking::Verdict& each : mark.verdicts) {
    if (each.name == verdict) CHECK_FALSE(each.passed);
    if (verdict == "efficient" && each.name != verdict) CHECK(each.passed);
  }
  for (const std::string_view reason : reasons) {
    INFO("expected: " << reason);
    CHECK(feedback.find(reason) != std::string::npos);
  }
}
