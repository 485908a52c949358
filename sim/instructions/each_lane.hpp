#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "sim/instructions/decoder.hpp"
#include "sim/machine/warp.hpp"

// Makes a handler for a warp out of a function for one lane: `vectorised<add<u32>>()`.
namespace sim::machine {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

/// What a register holds a `T` in.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
constexpr T from_bits(BitsOf<T> bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
constexpr BitsOf<T> to_bits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<BitsOf<T>>(value);
  } else {
    return static_cast<BitsOf<T>>(value);
  }
}

template <class Function, class Indices = void>
struct Lanewise;

template <class Result, class... Sources>
struct Lanewise<Result (*)(Sources...)>
    : Lanewise<Result (*)(Sources...), std::index_sequence_for<Sources...>> {};

template <class Result, class... Sources, std::size_t... index>
struct Lanewise<Result (*)(Sources...), std::index_sequence<index...>> {
  using Function = Result (*)(Sources...);
  using Bits = BitsOf<Result>;

  static Operation describe(Handler run) {
    return {run, sizeof...(Sources), sizeof(Result) == 8,
            static_cast<std::uint8_t>(((sizeof(Sources) == 8 ? 1 << index : 0) | ... | 0))};
  }

  template <Function function>
  [[gnu::flatten]] static void all(Warp& warp, const Instruction& instruction, Lanes lanes) {
    const auto of_rows = [&](const auto*... rows) {
      compute(warp.result<Bits>(instruction.results[0]), lanes,
              [=](int lane) { return to_bits(function(from_bits<Sources>(rows[lane])...)); });
    };
    of_rows(warp.read<BitsOf<Sources>>(instruction.sources[index]).data()...);
  }

  /// Computes the active lanes one by one. All functions of one signature share this code.
  [[gnu::noinline]] static void active(Warp& warp, const Instruction& instruction, Lanes lanes,
                                       Function function) {
    for (const int lane : EachLane(lanes)) {
      warp.result<Bits>(instruction.results[0])[lane] = to_bits(function(
          from_bits<Sources>(warp.read<BitsOf<Sources>>(instruction.sources[index])[lane])...));
    }
  }

  template <Function function>
  static void one_by_one(Warp& warp, const Instruction& instruction, Lanes lanes) {
    active(warp, instruction, lanes, function);
  }
};

/// For a function that inner loops use. It must be harmless on the garbage in idle lanes.
template <auto function>
Operation vectorised() {
  using Maker = Lanewise<decltype(function)>;
  return Maker::describe(Maker::template all<function>);
}

/// For any other function: this costs less to compile.
template <auto function>
Operation scalar() {
  using Maker = Lanewise<decltype(function)>;
  return Maker::describe(Maker::template one_by_one<function>);
}

/// Picks by an integer type's width and sign. An empty operation means that there is no such form.
struct ByInteger {
  Operation u32{}, s32{}, u64{}, s64{}, u16{}, s16{};

  Operation operator[](Type type) const {
    if (!type.is_integer() || type.paired) return {};
    if (type.bytes == 4) return type.is_signed() ? s32 : u32;
    if (type.bytes == 8) return type.is_signed() ? s64 : u64;
    if (type.bytes == 2) return type.is_signed() ? s16 : u16;
    return {};
  }
};

/// For an operation whose low bits depend neither on the sign nor on the high bits.
inline Operation by_width(Type type, Operation narrow, Operation wide) {
  return ByInteger{narrow, narrow, wide, wide, narrow, narrow}[type];
}

}  // namespace sim::machine
