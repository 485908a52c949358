#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numeric>
#include <random>
#include <sstream>

#include "formats/fasta.hpp"
#include "formats/matrix_market.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;
using formats::SparseMatrix;
using Floats = std::vector<float>;

SparseMatrix matrix_of(std::string_view text) {
  return formats::read_matrix_market(support::TemporaryFolder().write("in", text));
}
SparseMatrix matrix_of_kind(const std::string& text) {
  return matrix_of("%%MatrixMarket matrix " + text);
}
formats::Sequence sequence_of(std::string_view text) {
  return formats::read_fasta(support::TemporaryFolder().write("in", text));
}

struct Refusal {
  std::string text, message;
};

fs::path outside_data() {
  const char* folder = std::getenv("WARPLOOPS_TEST_DATA");
  if (folder == nullptr) SKIP("WARPLOOPS_TEST_DATA names no folder of outside data");
  return folder;
}

/// The rows of the tables in SOURCES.md that start with a file of this kind.
std::vector<std::vector<std::string>> listed(const std::string& extension) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream page(support::read_file(outside_data() / "SOURCES.md"));
  for (std::string line; std::getline(page, line);) {
    std::vector<std::string> cells;
    for (std::size_t bar = 0, next = 0; (next = line.find(" |", bar + 2)) != line.npos;
         bar = next + 1) {
      cells.push_back(line.substr(bar + 2, next - bar - 2));
    }
    if (!cells.empty() && cells[0].ends_with(extension)) rows.push_back(cells);
  }
  REQUIRE(!rows.empty());
  return rows;
}

}  // namespace

TEST_CASE("rows come out in column order, with zeros and repeats kept") {
  CHECK(matrix_of_kind("coordinate real general\n3 4 5\n3 4 1\n1 2 7\n3 1 0\n3 4 -2\n1 1 5\n") ==
        SparseMatrix{3, 4, {0, 2, 2, 5}, {0, 1, 0, 3, 3}, {5, 7, 0, 1, -2}});
  CHECK(matrix_of_kind("coordinate real general\n0 0 0") == SparseMatrix{0, 0, {0}, {}, {}});
  CHECK(matrix_of_kind("array real general\n0 2000000000").offsets.size() == 1);
}

TEST_CASE("every kind of matrix gives its values") {
  const auto values = [](const std::string& text) { return matrix_of_kind(text).values; };
  CHECK(values("coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 4") == Floats{3, 4, 4});
  CHECK(values("coordinate real skew-symmetric\n2 2 1\n2 1 4") == Floats{-4, 4});
  CHECK(values("coordinate complex skew-symmetric\n2 2 1\n2 1 3 4") == Floats{5, 5});
  CHECK(values("coordinate complex hermitian\n2 2 2\n2 1 3 -4\n2 2 -1 0") == Floats{5, 5, 1});
  CHECK(values("coordinate pattern symmetric\n2 2 1\n1 2") == Floats{1, 1});
  CHECK(values("array real general\n2 2\n1\n2\n3\n4") == Floats{1, 3, 2, 4});
  CHECK(values("array real symmetric\n2 2\n1\n2\n3") == Floats{1, 2, 2, 3});
  CHECK(values("array real skew-symmetric\n3 3\n1\n2\n3") == Floats{0, -1, -2, 1, 0, -3, 2, 3, 0});
  CHECK(values("array double general\n1 7\n+1.\n.5\n-2E1\n1.5D+02\n1e-60\n1e-999\n-Inf") ==
        Floats{1, 0.5, -20, 150, 0, 0, -INFINITY});
  CHECK(std::isnan(values("array real general\n1 1\nNaN").at(0)));
}

TEST_CASE("files are read as people have them") {
  for (const char* end : {"\n", "\r\n", "\r", " \t\n\n"}) {
    CHECK(matrix_of(fmt::format("\xef\xbb\xbf{0}  %matrixMARKET Matrix COORDINATE Real General{0}"
                                " % note{0}\t1  2 1{0}% note{0} 1\t2 3 % note",
                                end)) == SparseMatrix{1, 2, {0, 1}, {1}, {3}});
    const auto sequence =
        sequence_of(fmt::format("\xef\xbb\xbf;note{0} > a name{0}{0} acGT n{0};note{0}w*-", end));
    CHECK(sequence.name == "a name");
    CHECK(sequence.letters == "ACGTNW*-");
  }
  CHECK(sequence_of(">one line\n" + std::string(300'000, 'a')).letters.size() == 300'000);
}

TEST_CASE("a pipe is read like a file") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  support::write_file(fmt::format("/dev/fd/{}", ends[1]), ">piped\nACGT\n");
  close(ends[1]);
  CHECK(formats::read_fasta(fmt::format("/dev/fd/{}", ends[0])).letters == "ACGT");
  close(ends[0]);
}

TEST_CASE("shuffled entries give the matrix that they came from") {
  std::mt19937 random(1);
  SparseMatrix expected{300, 200, {0}, {}, {}};
  std::vector<std::string> lines;
  for (int row = 0; row < expected.rows; ++row) {
    for (int column = 0; column < expected.columns; ++column) {
      if (random() % expected.rows >= static_cast<unsigned>(row)) continue;
      expected.column_of.push_back(column);
      expected.values.push_back(std::normal_distribution<float>()(random));
      lines.push_back(fmt::format("{} {} {:.9g}\r\n", row + 1, column + 1, expected.values.back()));
    }
    expected.offsets.push_back(static_cast<int>(lines.size()));
  }
  std::ranges::shuffle(lines, random);
  const std::string header = fmt::format("coordinate real general\n300 200 {}\n", lines.size());
  CHECK(matrix_of_kind(std::accumulate(lines.begin(), lines.end(), header)) == expected);
}

TEST_CASE("a bad matrix is refused with its line and the cause") {
  const std::string real = "coordinate real general\n";
  for (const auto& [text, message] : std::vector<Refusal>{
           {"coordinate real", "in:1: the line ends before the symmetry"},
           {"sparse real general", "in:1: unknown format \"sparse\""},
           {"array pattern general", "in:1: an array cannot be a pattern"},
           {"array real symmetric\n2 3", "in:2: a matrix with a symmetry is square"},
           {"array real general\n50000 50000", "in:2: 2500000000 entries in all are over"},
           {"coordinate real symmetric\n10 10 2000000000", "in:2: 3999999990 entries in all"},
           {"coordinate pattern general\n1 1 1\n1 1 5", "in:3: unexpected \"5\""},
           {real + "% no size", "in:2: the file ends before the line with"},
           {real + "268435457 1 0", "in:2: the row count \"268435457\" is out of range"},
           {real + "1 -1 0", "in:2: the column count \"-1\" is out of range"},
           {real + "1 1 99999999999999999999", "in:2: the entry count"},
           {real + "9 9 2000000000\n1 1 1", "in:3: the file ends after 1 of 2000000000 entries"},
           {real + "2 2 1\n1 1 1\n\n2 2 1", "in:5: more entries than the 1 announced"},
           {real + "2 2 1\n0 1 1", "in:3: the row \"0\" is out of range"},
           {real + "2 2 1\n1 3 1", "in:3: the column \"3\" is out of range"},
           {real + "2 2 1\n1.5 1 1", "in:3: the row \"1.5\" is not a whole number"},
           {real + "2 2 1\n1 1", "in:3: the line ends before the value"},
           {real + "2 2 1\n1 1 1,5", "in:3: the value \"1,5\" is not a number"},
           {real + "2 2 1\n1 1 +-1", "in:3: the value \"+-1\" is not a number"},
           {real + "2 2 1\n1 1 \x1b[2J", R"(in:3: the value "\x1b[2J")"},
           {real + "2 2 1\n1 1 1e39", "in:3: 1e+39 is too large for a float"},
           {real + "2 2 1\n1 1 1e999", "in:3: \"1e999\" is too large for a float"},
           {real + std::string(17 << 20, '%'), "in:2: a line of over"}}) {
    CHECK_THROWS_WITH(matrix_of_kind(text), ContainsSubstring(message));
  }
  CHECK_THROWS_WITH(matrix_of("%%MatrixMarket vector array real general\n1\n1"),
                    ContainsSubstring("in:1: this is a vector file"));
  CHECK_THROWS_WITH(matrix_of("1 1 1"), ContainsSubstring("in:1: expected the banner"));
}

TEST_CASE("a bad sequence is refused with its line and the cause") {
  for (const auto& [text, message] :
       std::vector<Refusal>{{"ACGT", "in:1: a FASTA file starts with"},
                            {"@read\nACGT\n+\nIIII", "in:1: this looks like FASTQ"},
                            {">a\n", "in:1: the record has no letters"},
                            {">a\nAC\n\n>b\nGT", "in:4: a second record, \">b\""},
                            {">a\nAC\nG1T", "in:3: not a sequence letter at \"1T\""}}) {
    CHECK_THROWS_WITH(sequence_of(text), ContainsSubstring(message));
  }
}

TEST_CASE("what is not plain text is refused by name") {
  for (const auto& [text, message] : std::vector<Refusal>{{"", "empty"},
                                                          {"\x1f\x8b\x08", "gzip"},
                                                          {"BZh9", "bzip2"},
                                                          {"\3757zXZ", "xz"},
                                                          {"\x28\xb5\x2f\xfd", "zstd"},
                                                          {"PK\x03\x04", "zip"},
                                                          {"\xff\xfe>", "UTF-16"},
                                                          {std::string(9, '\0'), "binary"}}) {
    CHECK_THROWS_WITH(matrix_of(text), Matches(".*in:1: the file is .*" + message + ".*"));
    CHECK_THROWS_WITH(sequence_of(text), Matches(".*in:1: the file is .*" + message + ".*"));
  }
}

TEST_CASE("outside matrices have the counts that their list gives", "[data]") {
  for (const auto& cells : listed(".mtx")) {
    INFO(cells[0]);
    const SparseMatrix matrix = formats::read_matrix_market(outside_data() / cells[0]);
    std::vector<int> lengths;
    for (int row = 0; row < matrix.rows; ++row) {
      lengths.push_back(matrix.offsets[row + 1] - matrix.offsets[row]);
    }
    const auto [shortest, longest] = std::ranges::minmax(lengths);
    const double mean = static_cast<double>(matrix.values.size()) / matrix.rows;
    CHECK(cells.at(2) == fmt::format("{} x {}", matrix.rows, matrix.columns));
    CHECK(std::stoul(cells.at(4)) == matrix.values.size());
    CHECK(cells.at(5) == fmt::format("{} / {:.2f} / {}", shortest, mean, longest));
    CHECK(std::stoi(cells.at(6)) == std::ranges::count(lengths, 0));
    // A double that is too small for a float is one more zero.
    CHECK(std::stoi(cells.at(7)) <= std::ranges::count(matrix.values, 0.0f));
  }
}

TEST_CASE("outside matrices with a symmetry equal their expansions", "[data]") {
  for (const auto& cells : listed("_general.mtx")) {
    const fs::path half = outside_data() / (cells[0].substr(0, cells[0].rfind('_')) + ".mtx");
    if (!fs::exists(half)) continue;
    INFO(half);
    CHECK(formats::read_matrix_market(half) ==
          formats::read_matrix_market(outside_data() / cells[0]));
  }
}

TEST_CASE("outside sequences have the names and lengths that their list gives", "[data]") {
  for (const auto& cells : listed(".fa")) {
    const auto sequence = formats::read_fasta(outside_data() / cells[0]);
    CHECK(sequence.name == cells.at(1));
    CHECK(sequence.letters.size() == std::stoul(cells.at(2)));
  }
}

TEST_CASE("outside invalid files are all refused", "[data]") {
  for (const fs::path& file : fs::directory_iterator(outside_data() / "fixtures/invalid")) {
    CHECK_THROWS_WITH(formats::read_matrix_market(file),
                      Matches(".*" + file.filename().string() + ":[1-9][0-9]*: .+"));
  }
}
