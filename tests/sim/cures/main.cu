// `mistakes` lists them, and `mistakes NAME [cured]` runs one. Exit status 3: a wrong answer.

#include <cstdio>

#include "sim/cures/mistake.cuh"

int main(int argc, char** argv) {
  if (argc > 1) return mistakes().at(argv[1]).run(argc > 2) ? 0 : 3;
  for (const auto& [name, mistake] : mistakes()) {
    std::printf("%s|%s|%s\n", name.c_str(), mistake.kind, mistake.words);
  }
}
