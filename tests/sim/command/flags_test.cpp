// nvcc's flags, and what becomes of them for the simulator.

#include "sim/toolchain/flags.hpp"

#include <catch2/catch_test_macros.hpp>

#include "sim/toolchain/simulator_flags.hpp"
#include "support/text.hpp"

using support::Words;

namespace {

toolchain::Flags flags(const std::string& line) {
  return toolchain::parse_flags(support::split(line, ' '));
}

std::string architecture(const std::string& line) {
  return values_of(for_simulator(flags(line)), "-arch").at(0);
}

}  // namespace

TEST_CASE("a flag is the same in all its spellings") {
  for (const char* line : {"-Ia -Ib", "-I a -I=b", "--include-path=a --include-path b", "-Ia,b"}) {
    CHECK(words_of(flags(line)) == Words{"-I", "a", "-I", "b"});
  }
  CHECK(words_of(flags("-DN=4 -O3 -lm")) == Words{"-D", "N=4", "-O", "3", "-l", "m"});
  CHECK(values_of(flags("-lineinfo -lib -lto"), "-l").empty());
  CHECK(values_of(flags("-Xcompiler -Ihost a.cu -include b.h"), "") == Words{"a.cu"});
  CHECK(words_of(flags("--use_fast_math -Wl,-z=x")) == Words{"--use_fast_math", "-Wl,-z=x"});
  CHECK_THROWS(flags("a.cu -I"));
}

TEST_CASE("of many architectures, the simulator gets the one that an H100 would run") {
  CHECK(architecture("") == "sm_90");
  CHECK(architecture("-arch=native") == "sm_90");
  CHECK(architecture("-arch compute_80 -code sm_86") == "sm_80");
  CHECK(architecture("-arch=sm_90a") == "sm_90a");
  CHECK(architecture("-gencode arch=compute_75,code=sm_75 "
                     "--generate-code=arch=compute_86,code=[compute_86,sm_86] "
                     "-gencode=arch=compute_120,code=sm_120") == "sm_86");
  CHECK(architecture("-gencode code=sm_120,arch=compute_100") == "sm_100");
}

TEST_CASE("NVIDIA's libraries are not linked") {
  CHECK(values_of(for_simulator(flags("-lcublas,m -lcudart_static -lcuda")), "-l") == Words{"m"});
}
