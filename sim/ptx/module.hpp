#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// PTX as it was written. Nothing here knows what an instruction means.
namespace sim::ptx {

/// A type such as `.u32` or `.f16x2`.
struct Type {
  enum Kind : std::uint8_t { bits, unsigned_integer, signed_integer, floating, bfloat, predicate };
  Kind kind = bits;
  std::uint8_t bytes = 4;  ///< Of the whole value.
  bool paired = false;     ///< Two halves side by side.

  bool is_float() const { return kind == floating || kind == bfloat; }
  bool is_integer() const { return kind <= signed_integer; }
  bool is_signed() const { return kind == signed_integer; }
  bool is_wide() const { return bytes == 8; }
};

/// The type of that name, given without its dot.
std::optional<Type> type_named(std::string_view name);

/// Where a value lives. A generic address may point into any of the others.
enum class Space : std::uint8_t { generic, global, constant, shared, local, param };

/// The state space of that name, given without its dot.
std::optional<Space> space_named(std::string_view name);

/// A register, a number or a name.
struct Term {
  enum Kind : std::uint8_t {
    sink,      ///< `_`
    reg,       ///< `value` indexes `Function::registers`.
    integer,   ///< `value` is the number.
    single,    ///< `value` holds the bits of a float.
    real,      ///< `value` holds the bits of a double.
    variable,  ///< `value` indexes `Function::variables`.
    label,     ///< `value` indexes `Function::statements`.
    symbol,    ///< Anything else: a special register, or something at the module's level.
  };
  Kind kind = sink;
  bool negated = false;  ///< `!p`
  std::uint64_t value = 0;
  std::string_view name;

  /// The bits of a number, with a floating-point one converted to the width that is wanted.
  std::uint64_t bits(bool wide) const;
  bool is_number() const { return kind == integer || kind == single || kind == real; }
};

/// One operand of an instruction.
struct Operand {
  enum Shape : std::uint8_t {
    plain,    ///< `a`, `a+4` or `a|p`
    address,  ///< `[a+4]`
    list,     ///< `{a, b}` or `(a, b)`
  };
  Shape shape = plain;
  std::vector<Term> terms;
  std::uint64_t offset = 0;
};

/// A `.loc` directive.
struct Location {
  std::uint64_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t inlined_at = 0;  ///< An earlier location, or 0.
};

/// One instruction.
struct Statement {
  std::string_view name;  ///< With its modifiers: `ld.global.u32`.
  std::optional<Term> guard;
  std::vector<Operand> operands;
  std::uint32_t location = 0;  ///< Indexes `Module::locations`.
};

/// An address among a variable's first values, which only loading can fill in.
struct Relocation {
  std::uint64_t at = 0;
  std::string_view symbol;
  std::uint64_t offset = 0;
};

/// Which files can name a function or a variable.
enum class Linkage : std::uint8_t {
  internal,  ///< Only its own.
  weak,      ///< All, and several may define it, as with a template.
  visible,   ///< All.
};

/// A variable or a parameter.
struct Variable {
  std::string_view name;
  Linkage linkage = Linkage::internal;
  Space space = Space::global;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  bool is_extern = false;
  std::vector<std::byte> initial;  ///< The rest is zero.
  std::vector<Relocation> relocations;
};

/// A kernel or a device function.
struct Function {
  std::string_view name;
  Linkage linkage = Linkage::internal;
  bool is_kernel = false;
  std::uint32_t result_count = 0;
  std::uint32_t parameter_count = 0;
  std::uint64_t max_threads = 0;    ///< 0 if the PTX states none.
  std::vector<Variable> variables;  ///< Results, then parameters, then the body's.
  std::vector<Type> registers;      ///< Those that are used. A `.b128` is two `.b64`.
  std::vector<Statement> statements;
};

/// One PTX file, or several that were linked.
struct Module {
  std::unique_ptr<const std::string> text;  ///< What all the names point into.
  std::list<std::string> new_names;         ///< But for those that linking gave.
  std::uint32_t target = 0;
  std::vector<Variable> variables;
  std::vector<Function> functions;  ///< Those with a body.
  std::map<std::string_view, std::uint32_t> variable_named;
  std::map<std::string_view, std::uint32_t> function_named;
  std::map<std::uint64_t, std::string> files;
  std::vector<Location> locations = {Location{}};
  std::uint64_t footprint = 0;  ///< About how many bytes all this takes.
};

/// Reads a module, or throws `Error` with `invalid_ptx` and the line of the PTX. One whose
/// footprint would be over `max_bytes` is refused too. Several files, one after the other, are
/// linked.
Module read(std::string_view text, std::uint64_t max_bytes);

/// The line that a person would look for.
struct Origin {
  std::string_view file;
  std::uint32_t line = 0;
  bool in_library = false;  ///< Reached through CUB, Thrust or cooperative groups.
};

/// Follows inlining outwards to the first frame that is not in the toolkit's headers.
Origin origin_of(const Module& module, std::uint32_t location);

/// Whether a source file is one of the toolkit's or the system's headers.
bool is_in_toolkit(std::string_view path);

}  // namespace sim::ptx
