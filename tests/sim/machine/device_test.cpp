// The device's interface: memory, refused calls, and the ways in which a launch stops.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <optional>

#include "sim/machine/rig.hpp"

using sim::ErrorCode;
using sim::StopKind;

namespace {

std::optional<ErrorCode> error_of(auto call) {
  try {
    call();
  } catch (const sim::Error& error) {
    return error.code();
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("copies stay inside one allocation, and freed addresses stay dead") {
  const auto device = sim::make_machine({.latencies = {}, .trace = {}, .memory_bytes = 1 << 20});
  const sim::Address first = device->allocate(100);
  CHECK(first % 256 == 0);
  CHECK(device->find(first + 99).address == first);
  CHECK(device->find(first + 100).bytes == 0);
  CHECK(error_of([&] { device->fill(first + 1, {}, 100); }) == ErrorCode::invalid_value);
  CHECK(error_of([&] { device->copy(first, first + 1, UINT64_MAX); }) == ErrorCode::invalid_value);
  CHECK(error_of([&] { device->allocate(1 << 20); }) == ErrorCode::memory_allocation);
  CHECK(error_of([&] { device->allocate(UINT64_MAX); }) == ErrorCode::memory_allocation);

  device->release(first);
  CHECK(device->allocate(100) != first);
  CHECK(error_of([&] { device->release(first); }) == ErrorCode::invalid_value);
}

TEST_CASE("variables get their first values, addresses included, and can move to the host") {
  const auto device = sim::make_machine();
  const sim::ModuleId module =
      device->load(".version 8.0 .global .u16 a[3] = {1, -2}; .global .u64 into_a = generic(a)+2;");
  std::array<std::int16_t, 3> host{9, 9, 9};
  const sim::Address shared = device->share(std::as_writable_bytes(std::span(host)));
  device->move_variable(module, "a", shared);
  CHECK(host == std::array<std::int16_t, 3>{1, -2, 0});

  sim::Address pointer = 0;
  device->read(std::as_writable_bytes(std::span(&pointer, 1)),
               device->variable(module, "into_a").address);
  CHECK(pointer == shared + 2);
  CHECK(error_of([&] { device->variable(module, "b"); }) == ErrorCode::symbol_not_found);
  CHECK(error_of([&] { device->kernel(module + 1, "k"); }) == ErrorCode::invalid_value);
}

TEST_CASE_METHOD(Rig, "a launch that a GPU would refuse is refused") {
  const auto refusal = [&] { return error_of([&] { run(""); }); };
  SECTION("sizes") {
    const auto [grid, block] = GENERATE(table<sim::Dim3, sim::Dim3>(
        {{{0}, {1}}, {{1, 65536}, {1}}, {{1}, {0}}, {{1}, {33, 32}}, {{1}, {1, 1, 65}}}));
    launch.grid = grid;
    launch.block = block;
    CHECK(refusal() == ErrorCode::invalid_configuration);
  }
  SECTION("a cooperative grid that does not fit") {
    launch.cooperative = true;
    launch.blocks_per_multiprocessor = 2;
    launch.grid = {2 * options.multiprocessors};
    CHECK(refusal() == std::nullopt);
    ++launch.grid.x;
    CHECK(refusal() == ErrorCode::cooperative_launch_too_large);
  }
}

TEST_CASE_METHOD(Rig, "each fault stops the launch at its line") {
  const auto [body, kind] = GENERATE(table<std::string, StopKind>({
      {"st.u32 [%mine+16260], 1;", StopKind::illegal_address},
      {"ld.u32 %r1, [%out-4];", StopKind::illegal_address},
      {"ld.shared.u32 %r1, [small+16];", StopKind::illegal_address},
      {"st.const.u32 [fixed], 1;", StopKind::illegal_address},
      {".local .b32 own[2]; st.local.u32 [own+8], 1;", StopKind::illegal_address},
      {"ld.v2.u32 {%r1, %r2}, [%mine];", StopKind::misaligned_address},
      {"trap;", StopKind::trap},
      {"call %out;", StopKind::trap},
      {"here: bra here;", StopKind::deadlock},
      {"here: add.u32 %r1, %r1, 1; bra here;", StopKind::budget},
      {"here: red.add.u32 [%mine], 1; bar.sync 0; bra here;", StopKind::budget},
      {"tex.1d.v4.s32.s32 {%r1, %r2, %r3, %r4}, [%d1, {%t}];", StopKind::unsupported},
      {"add.s32.unheard_of %r1, %t, %t;", StopKind::unsupported},
      {"add.s64 %d1, %t, %t;", StopKind::unsupported},
      {"mov.u32 %r1, %pm0;", StopKind::unsupported},
  }));
  options.warp_budget = kind == StopKind::budget ? 1000 : 1'000'000;
  options.checks = GENERATE(true, false);
  run("\n" + body, ".shared .b32 small[4]; .shared .b32 next[4]; .const .b32 fixed;");
  INFO(body << ": " << report.stop.message);
  CHECK(report.stop.kind == kind);
  CHECK(report.stop.source == sim::SourceLine{"k.cu", 1});
}

TEST_CASE_METHOD(Rig, "an unsupported instruction is named, but only if it is reached") {
  run("setp.eq.u32 %p1, %t, 99; @%p1 wgmma.fence.sync.aligned;");
  CHECK_FALSE(report.stop);
  run("wgmma.fence.sync.aligned;");
  CHECK(report.stop.message.find("`wgmma.fence.sync.aligned`") != std::string::npos);
}

TEST_CASE_METHOD(Rig, "many short warps may together run past one warp's budget") {
  options.warp_budget = 100;
  launch.grid = {200};
  run("");
  CHECK_FALSE(report.stop);
  options.launch_budget = 100;
  run("");
  CHECK(report.stop.kind == StopKind::budget);
}

TEST_CASE_METHOD(Rig, "a kernel cannot take more memory than the options allow") {
  options.memory_bytes = 4 << 20;
  run("call deeper;", ".func deeper() { call deeper; }");
  CHECK(report.stop.kind == StopKind::stack_overflow);
  launch.limits.stack_bytes = 512 << 10;
  run("call deeper;", ".func deeper() { .local .b8 big[9999]; call deeper; }");
  CHECK(report.stop.kind == StopKind::out_of_memory);
  CHECK(error_of([&] { run("", ".global .b8 huge[99999999999];"); }) ==
        ErrorCode::memory_allocation);
  CHECK(error_of([&] { run("", std::string(5 << 20, ' ')); }) == ErrorCode::invalid_ptx);
}

TEST_CASE_METHOD(Rig, "printf formats as the host does, never writes to memory, and has a limit") {
  std::string declarations =
      ".extern .func vprintf(.param .b64 a, .param .b64 b); .global .b8 text[] = {";
  for (const char letter : std::string_view("%+*d|%llx|%.2f|%n|%.3s;"))
    declarations += std::to_string(letter) + ",";
  launch.limits.printf_bytes = 30;
  run(R"(.local .align 8 .b8 row[32]; .param .b64 a; .param .b64 b;
    st.local.v2.u32 [row], {3, %t}; st.local.u64 [row+8], 0xabcdef012; st.local.f64 [row+16], 0.125;
    mov.u64 %d1, text; st.local.u64 [row+24], %d1; st.param.b64 [a], %d1;
    cvta.local.u64 %d2, row; st.param.b64 [b], %d2; call vprintf, (a, b);)",
      declarations + "0};");
  CHECK(report.output == " +0|abcdef012|0.12|%n|%+*; +1|");
}
