#include <catch2/generators/catch_generators_range.hpp>

#include "grader/engine/costs.hpp"
#include "grader/marks.hpp"

namespace {

using marking::Lab;
using marking::Mark;

const Lab& each_public_lab() { return marking::find_lab(std::to_string(GENERATE(range(1, 9)))); }

void check_full_marks(const Mark& mark) {
  INFO(feedback_text(mark));
  CHECK(mark.passed());
  CHECK(mark.points() == 100);
}

}  // namespace

TEST_CASE("a starter compiles and fails, either for its gap or for speed alone", "[good]") {
  const Lab& lab = each_public_lab();
  const Mark mark = mark_file(lab, info(lab).starter);
  if (&lab == &marking::find_lab("1")) {
    check_fails(mark, "right", {"cold_days[0] is unwritten, but should be 0"});
    CHECK(mark.points() == 0);
  } else {
    check_fails(mark, "efficient", {"times the budget"});
    CHECK(mark.points() <= 50);
  }
}

TEST_CASE("a solution gets full marks, on a seed other than the recorded one", "[good]") {
  const Lab& lab = each_public_lab();
  check_full_marks(mark_file(lab, info(lab).solution, 0x5eed'0123'4567'89ab));
}

TEST_CASE("a differently written answer gets full marks", "[good]") {
  const Lab& lab = each_public_lab();
  check_full_marks(mark_file(lab, std::filesystem::path(ANSWERS) / (info(lab).name + ".cu")));
}

TEST_CASE("a private lab is found, recorded and marked like the others", "[good]") {
  const support::TemporaryFolder folder;
  Lab lab = marking::find_lab("99");
  lab.info.recorded = folder.path() / "budgets.json";
  write_costs(lab, measure_solution(lab, the_sandbox()));
  check_full_marks(mark_file(lab, lab.info.solution));
  check_fails(mark_file(lab, lab.info.starter), "efficient", {"<<<1, 1>>>"});
}
