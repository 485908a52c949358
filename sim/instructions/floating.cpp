// Floating-point arithmetic. An operation is written once, for a float or a double; `.ftz`, `.sat`
// and the 16-bit types become steps before and after it, and a rounding mode is the host's own.
#include <cfenv>
#include <cmath>
#include <limits>

#include "sim/instructions/families.hpp"
#include "sim/instructions/floats.hpp"

namespace sim::machine {
namespace {

template <class T>
T add(T a, T b) {
  return canonical_nan(a + b, a, b);
}
template <class T>
T subtract(T a, T b) {
  return canonical_nan(a - b, a, b);
}
template <class T>
T multiply(T a, T b) {
  return canonical_nan(a * b, a, b);
}
template <class T>
T fused_multiply_add(T a, T b, T c) {
  return canonical_nan(std::fma(a, b, c), a, c, b);
}
template <class T>
T divide(T a, T b) {
  return canonical_nan(a / b, b, a);
}
template <class T>
T reciprocal(T a) {
  return canonical_nan(1 / a, a);
}
template <class T>
T square_root(T a) {
  return canonical_nan(std::sqrt(a), a);
}
template <class T>
T absolute(T a) {
  return canonical_nan(std::abs(a), a);
}
template <class T>
T negate(T a) {
  return canonical_nan(-a, a);
}
template <class T>
T copy_sign(T sign, T a) {
  return std::copysign(a, sign);
}

float multiply_ftz(float a, float b) { return flush_if_tiny(multiply(a, b), 2 * a * b); }
float divide_ftz(float a, float b) { return flush_if_tiny(divide(a, b), 2 * a / b); }
float fused_multiply_add_ftz(float a, float b, float c) {
  return flush_if_tiny(fused_multiply_add(a, b, c), std::fma(2 * a, b, 2 * c));
}

template <class T, T (*function)(T, T)>
T keeping_nan(T a, T b) {
  return std::isunordered(a, b) ? canonical_nan(a + b, a, b) : function(a, b);
}

// The card approximates these to within a stated error. Here they are nearly exact.
template <class T>
T inverse_root(T a) {
  return canonical_nan(static_cast<T>(1 / std::sqrt(double{a})), a);
}
template <class T>
T power_of_two(T a) {
  return canonical_nan(static_cast<T>(std::exp2(double{a})), a);
}
template <class T>
T hyperbolic_tangent(T a) {
  return canonical_nan(static_cast<T>(std::tanh(double{a})), a);
}
float logarithm(float a) { return canonical_nan(static_cast<float>(std::log2(double{a}))); }
float sine(float a) { return canonical_nan(static_cast<float>(std::sin(double{a}))); }
float cosine(float a) { return canonical_nan(static_cast<float>(std::cos(double{a}))); }

template <class T>
T clamp_to_unit(T a) {
  return a > 0 ? std::min(a, T{1}) : 0;
}
double clamp_below(double a) { return a <= 0 ? 0 : a; }

void run_rounded(Warp& warp, const Instruction& instruction, Lanes lanes) {
  constexpr std::array modes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[instruction.variant]);
  instruction.inner(warp, instruction, lanes);
  std::fesetround(FE_TONEAREST);
}

struct Form {
  std::string_view opcode;
  Operation single;
  Operation twice;  ///< Also for the 16-bit types, which are computed as doubles.
  Unit unit = Unit::single;
};

Form form_of(Decoder& decoder) {
  static const Form forms[] = {
      {"add", vectorised<add<float>>(), scalar<add<double>>()},
      {"sub", vectorised<subtract<float>>(), scalar<subtract<double>>()},
      {"mul", vectorised<multiply<float>>(), scalar<multiply<double>>()},
      {"fma", vectorised<fused_multiply_add<float>>(), scalar<fused_multiply_add<double>>()},
      {"min", vectorised<float_minimum<float>>(), scalar<float_minimum<double>>(), Unit::integer},
      {"max", vectorised<float_maximum<float>>(), scalar<float_maximum<double>>(), Unit::integer},
      {"min.NaN", scalar<keeping_nan<float, float_minimum>>(),
       scalar<keeping_nan<double, float_minimum>>(), Unit::integer},
      {"max.NaN", scalar<keeping_nan<float, float_maximum>>(),
       scalar<keeping_nan<double, float_maximum>>(), Unit::integer},
      {"abs", vectorised<absolute<float>>(), scalar<absolute<double>>(), Unit::none},
      {"neg", vectorised<negate<float>>(), scalar<negate<double>>(), Unit::none},
      {"copysign", scalar<copy_sign<float>>(), scalar<copy_sign<double>>(), Unit::integer},
      {"div", vectorised<divide<float>>(), scalar<divide<double>>(), Unit::divide},
      {"rcp", vectorised<reciprocal<float>>(), scalar<reciprocal<double>>(), Unit::divide},
      {"sqrt", vectorised<square_root<float>>(), scalar<square_root<double>>(), Unit::divide},
      {"rsqrt", scalar<inverse_root<float>>(), scalar<inverse_root<double>>(), Unit::special},
      {"ex2", scalar<power_of_two<float>>(), scalar<power_of_two<double>>(), Unit::special},
      {"tanh", scalar<hyperbolic_tangent<float>>(), scalar<hyperbolic_tangent<double>>(),
       Unit::special},
      {"lg2", scalar<logarithm>(), {}, Unit::special},
      {"sin", scalar<sine>(), {}, Unit::special},
      {"cos", scalar<cosine>(), {}, Unit::special},
  };
  std::string_view opcode = decoder.opcode() == "mad" ? "fma" : decoder.opcode();
  if (decoder.is_one_of({"min", "max"}) && decoder.take("NaN")) {
    opcode = opcode == "min" ? "min.NaN" : "max.NaN";
  }
  for (const Form& form : forms) {
    if (form.opcode == opcode) return form;
  }
  return {};
}

void decode_single_or_double(Decoder& decoder, const Form& form, bool wide) {
  const int rounding = decoder.take_one_of({"rn", "rz", "rm", "rp"});
  const bool is_approximate = decoder.take_one_of({"approx", "full"}) >= 0;
  const bool flushes = decoder.take("ftz") && !wide;
  const bool saturates = !wide && decoder.take("sat");
  Operation operation = wide ? form.twice : form.single;
  if (flushes && form.opcode == "mul") operation = vectorised<multiply_ftz>();
  if (flushes && form.opcode == "div") operation = vectorised<divide_ftz>();
  if (flushes && form.opcode == "fma") operation = vectorised<fused_multiply_add_ftz>();
  decoder.require(operation.run != nullptr, "with this type");
  decoder.require(decoder.operand_count() == operation.arity + 1U, "with these operands");

  Instruction instruction;
  instruction.run = operation.run;
  instruction.unit = wide && form.unit == Unit::single ? Unit::double_precision : form.unit;
  if (is_approximate) instruction.unit = Unit::special;
  for (std::size_t index = 0; index < operation.arity; ++index) {
    const Operand source = decoder.source(index + 1, wide);
    instruction.sources[index] = flushes ? decoder.prepare(flush_subnormal(), {source}) : source;
  }
  const Operand result = instruction.results[0] = decoder.result(0, wide);
  round_as(rounding, decoder.emit(instruction));
  if (flushes) decoder.emit(flush_subnormal().run, Unit::none, result, {result});
  if (saturates) decoder.emit(saturate().run, Unit::none, result, {result});
}

void decode_half(Decoder& decoder, const Form& form, Type type) {
  decoder.take_one_of({"rn", "approx"});
  const int limit = decoder.take_one_of({"sat", "relu"});
  decoder.require(decoder.operand_count() == form.twice.arity + 1U, "with these operands");
  std::array<Operand, 2> halves;
  for (int half = 0; half < (type.paired ? 2 : 1); ++half) {
    std::array<Operand, 3> in;
    for (std::size_t index = 0; index < form.twice.arity; ++index) {
      in[index] = decoder.prepare(from_half(type),
                                  {half_of(decoder, decoder.source(index + 1, false), half)});
    }
    Operand value = decoder.prepare(form.twice, {in[0], in[1], in[2]});
    if (limit >= 0) {
      value = decoder.prepare(limit == 0 ? scalar<clamp_to_unit<double>>() : scalar<clamp_below>(),
                              {value});
    }
    halves[half] = decoder.prepare(to_half(type), {value});
  }
  decoder.emit(join_halves().run, form.unit, decoder.result(0, false), {halves[0], halves[1]});
}

}  // namespace

Operation flush_subnormal() { return vectorised<flushed>(); }
Operation saturate() { return vectorised<clamp_to_unit<float>>(); }

void round_as(int mode, Instruction& instruction) {
  if (mode <= 0) return;
  instruction.inner = std::exchange(instruction.run, run_rounded);
  instruction.variant = mode;
}

bool decode_floating(Decoder& decoder) {
  const Form form = form_of(decoder);
  if (form.opcode.empty()) return false;
  const Type type = decoder.take_type();
  decoder.require(type.is_float(), "with this type");
  if (type.bytes == 2 || type.paired) {
    decode_half(decoder, form, type);
  } else {
    decode_single_or_double(decoder, form, type.is_wide());
  }
  return true;
}

}  // namespace sim::machine
