// CTest runs these once in each setting: see in_setting.cpp.

#include "grader/sandbox/sandbox.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <fstream>

#include "grader/sandbox/system.hpp"
#include "support/temporary_folder.hpp"

namespace {

namespace fs = std::filesystem;
using namespace sandbox;

/// Two files that every user may read, of which the sandbox is given one.
struct Files {
  Files() { fs::permissions(folder.path(), static_cast<fs::perms>(0755)); }
  support::TemporaryFolder folder;
  fs::path allowed = folder.write("include/allowed.h", "// allowed\n");
  fs::path secret = folder.write("solutions/lab.cu", "int the_secret;\n");
};
const Files files;

const Sandbox& the_sandbox() {
  static const Sandbox sandbox([] {
    auto readable = compiler_files(WARPLOOPS_NVCC, WARPLOOPS_HOST_COMPILER);
    readable.insert(readable.end(), {WARPLOOPS_MISBEHAVE, files.allowed.parent_path()});
    return readable;
  }());
  return sandbox;
}

Result attempt(const std::string& deed, const std::string& argument = "", Role role = Role::program,
               const Limits& limits = {}) {
  return the_sandbox().run(
      the_sandbox().new_folder(),
      {.arguments = {WARPLOOPS_MISBEHAVE, deed, argument}, .role = role, .limits = limits});
}

Result compile(const support::TemporaryFolder& folder, const std::string& source) {
  std::ofstream(folder.path() / "lab.cu") << source;
  return the_sandbox().run(folder, {.arguments = {WARPLOOPS_NVCC, "-ccbin", WARPLOOPS_HOST_COMPILER,
                                                  "-arch=compute_75", "lab.cu", "-o", "lab"},
                                    .role = Role::compiler});
}

bool is_gone(pid_t process) { return kill(process, 0) < 0 && errno == ESRCH; }

}  // namespace

TEST_CASE("the setting decides the method") {
  const char* expected = std::getenv("EXPECTED_METHOD");
  REQUIRE(expected != nullptr);
  CHECK(describe(the_sandbox().method()).starts_with(expected));
}

TEST_CASE("nvcc builds a program, which then runs", "[nvcc]") {
  const support::TemporaryFolder folder = the_sandbox().new_folder();
  const Result built = compile(folder, R"(#include <cstdio>
    __global__ void kernel(float* x) { *x = expf(*x); }
    int main() { std::puts("hello"); return 3; })");
  INFO(built.output);
  REQUIRE(built.succeeded());
  const Result ran = the_sandbox().run(folder, {.arguments = {"./lab"}});
  CHECK(ran.output == "hello\n");
  CHECK(describe(ran) == "exited with status 3");
}

TEST_CASE("the compiler cannot read a world-readable file", "[files]") {
  const std::string source = GENERATE("#include \"" + files.secret.string() + "\"\n",
                                      "asm(\".incbin \\\"" + files.secret.string() + "\\\"\");\n");
  const Result built = compile(the_sandbox().new_folder(), source + "int main() {}");
  INFO(built.output);
  CHECK_FALSE(built.succeeded());
  CHECK(built.output.find(files.secret) != std::string::npos);
  CHECK(built.output.find("the_secret") == std::string::npos);
}

TEST_CASE("a command reads only what it was given, and changes none of it", "[files]") {
  const Role role = GENERATE(Role::program, Role::compiler);
  const support::TemporaryFolder neighbour = the_sandbox().new_folder();
  std::ofstream(neighbour.path() / "lab.cu") << "another student's";
  REQUIRE(the_sandbox()
              .run(neighbour, {.arguments = {WARPLOOPS_MISBEHAVE, "read", "lab.cu"}})
              .succeeded());

  CHECK(attempt("read", files.allowed, role).succeeded());
  for (const fs::path& path :
       {files.secret, files.secret.parent_path(), neighbour.path() / "lab.cu",
        fs::path("..") / neighbour.path().filename() / "lab.cu",
        fs::path("/proc") / std::to_string(getpid()) / "cmdline"}) {
    CAPTURE(path);
    CHECK_FALSE(attempt("read", path, role).succeeded());
  }
  for (const char* deed : {"write", "truncate", "remove", "chmod"}) {
    CAPTURE(deed);
    CHECK_FALSE(attempt(deed, files.allowed, role).succeeded());
  }
  CHECK_FALSE(attempt("write", files.folder.path() / "new", role).succeeded());
  CHECK(attempt("write", "new", role).succeeded() == (role == Role::compiler));
}

TEST_CASE("a command cannot reach a server, our process or our environment") {
  const Role role = GENERATE(Role::program, Role::compiler);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  REQUIRE(bind(server, reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(listen(server, 1) == 0);
  getsockname(server, reinterpret_cast<sockaddr*>(&address), &size);
  CHECK_FALSE(attempt("connect", std::to_string(ntohs(address.sin_port)), role).succeeded());
  close(server);

  CHECK_FALSE(attempt("signal", std::to_string(getpid()), role).succeeded());
  CHECK_FALSE(attempt("getenv", "EXPECTED_METHOD", role).succeeded());
}

TEST_CASE("an unconfined command has our files and environment, but still a time limit") {
  CHECK(attempt("read", files.secret, Role::unconfined).succeeded());
  CHECK(attempt("getenv", "EXPECTED_METHOD", Role::unconfined).succeeded());
  CHECK(attempt("sleep", "", Role::unconfined, {.wall_seconds = 0.1}).ending ==
        Ending::out_of_time);
}

TEST_CASE("a command has the descriptors passed to it, and no other") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  CHECK_FALSE(attempt("use", std::to_string(ends[1])).succeeded());
  const Result result =
      the_sandbox().run(the_sandbox().new_folder(),
                        {.arguments = {WARPLOOPS_MISBEHAVE, "use", "3"}, .descriptors = {ends[1]}});
  close(ends[1]);
  CHECK(result.succeeded());
  CHECK_FALSE(read_to_end(ends[0]).empty());
  close(ends[0]);
}

TEST_CASE("limits hold, and the result says which") {
  CHECK(attempt("spin", "", Role::program, {.cpu_seconds = 1}).ending == Ending::out_of_time);
  CHECK(attempt("sleep", "", Role::program, {.wall_seconds = 0.1}).ending == Ending::out_of_time);
  CHECK_FALSE(attempt("allocate").succeeded());
  CHECK(attempt("hoard", "", Role::program, {.memory_bytes = 128 << 20}).ending ==
        Ending::out_of_memory);
  CHECK(attempt("fill", "", Role::compiler).code == SIGXFSZ);
  CHECK(describe(attempt("abort")) == "crashed (Aborted)");
  const Result flood = attempt("flood", "", Role::program, {.output_bytes = 7});
  CHECK(flood.ending == Ending::too_much_output);
  CHECK(flood.output == "more\nmo");
}

TEST_CASE("no process outlives its command") {
  CHECK_FALSE(attempt("fork").succeeded());
  const Result result = attempt("fork", "", Role::compiler);
  REQUIRE(result.succeeded());
  CHECK(is_gone(std::stoi(result.output)));
}

TEST_CASE("a command can be stopped, and dies with a grader that is killed") {
  const support::TemporaryFolder folder = the_sandbox().new_folder();
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const Command command{.arguments = {WARPLOOPS_MISBEHAVE, "use-and-sleep", "3"},
                        .descriptors = {ends[1]}};
  const pid_t grader = fork();
  if (grader == 0) _exit(the_sandbox().run(folder, command).code);
  std::string id;
  REQUIRE(read_some(ends[0], id));
  kill(grader, SIGKILL);
  waitpid(grader, nullptr, 0);
  for (int tries = 0; tries < 1000 && !is_gone(std::stoi(id)); ++tries) usleep(10'000);
  CHECK(is_gone(std::stoi(id)));

  const support::TemporaryFolder another = the_sandbox().new_folder();
  CHECK(the_sandbox().start(another, command).stop().ending == Ending::stopped);
  close(ends[0]);
  close(ends[1]);
}

TEST_CASE("a command that cannot start is our fault, not the student's") {
  CHECK_THROWS(the_sandbox().run(the_sandbox().new_folder(), {.arguments = {"./missing"}}));
}
