#include "labs/catalog.hpp"

namespace marking {

static Case differences(std::string name, const std::vector<int>& x) {
  std::vector<int> y(x.size());
  std::adjacent_difference(x.begin(), x.end(), y.begin());
  return Case(std::move(name)).input("x", x).number("count", count_of(x)).output("y", y);
}

Lab lab_99_differences() {
  Lab lab;
  lab.info.title = "Differences of neighbours";
  lab.info.weights = mostly_for_speed;
  lab.info.hints = {"Does a turn need the one before?", "Count your threads.", "Mind x[-1]."};
  lab.cases = [](Dice& dice) {
    return std::vector{differences("nothing", {}), differences("three", dice.integers(3, 0, 9))};
  };
  lab.workloads = [](Dice& dice, int scale) {
    return std::vector{differences("many", dice.integers(50'000 * scale, 0, 99))};
  };
  lab.budgets = {{Metric::time, 1.5}};
  return lab;
}

}  // namespace marking
