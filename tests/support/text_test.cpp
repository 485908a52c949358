#include "support/text.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cstdint>

#include "support/geometric_mean.hpp"

using namespace support;

TEST_CASE("numbers keep three digits across a change of unit") {
  CHECK(duration(999.7e-6) == "1.00 ms");
  CHECK(duration(12.34e-6) == "12.3 µs");
  CHECK(amount(999'999) == "1.00M");
  CHECK(times(12345.6) == "12,346×");
}

TEST_CASE("counts fit five columns") {
  CHECK(amount(999) == "999");
  CHECK(amount(9999) == "10.0k");
  CHECK(amount(12345) == "12.3k");
  CHECK(amount(999'600) == "1.00M");
  CHECK(amount(static_cast<double>(UINT64_MAX)) == "18.4E");
}

TEST_CASE("a line is broken by its letters, not its bytes") {
  const std::string most(text_columns - 5, 'x');
  CHECK(wrap(most + " µs next", 2) == most + " µs\n  next\n");
}

TEST_CASE("ratios that cancel have a geometric mean of 1") {
  CHECK_THAT(geometric_mean(std::vector{8.0, 0.25, 0.5}), Catch::Matchers::WithinRel(1.0, 1e-12));
}
