#include "labs/engine/lab.hpp"  // The same, under the name that some stored labs use.
#include "labs/catalog.hpp"

marking::Lab marking::lab_98_strict_softmax() {
  Lab lab = lab_04_warp_shuffle();
  lab.budgets = {{Metric::time, 1.1}};
  return lab;
}
