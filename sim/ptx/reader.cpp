// Reads the top level of a module: its header, its variables and the heads of its functions.
#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "sim/ptx/grammar.hpp"

namespace sim::ptx {
namespace {

constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;

/// `a * b`, for sizes: the product must stay a size that a variable can have.
std::uint64_t times(const Lexer& lexer, std::uint64_t a, std::uint64_t b) {
  if (b != 0 && a > max_variable_bytes / b) lexer.fail("this is too large");
  return a * b;
}

/// Reads `table`, `generic(table)+4` and the like.
Relocation read_address(Lexer& lexer, std::uint64_t at) {
  Relocation relocation{at, lexer.take_name()};
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.take_name();
    lexer.expect(")");
  }
  relocation.offset = lexer.accept_offset();
  return relocation;
}

void read_initial_value(Lexer& lexer, Type type, Variable& variable) {
  std::uint64_t bits = 0;
  if (lexer.at_number()) {
    bits = lexer.take_number().bits(type.is_wide());
  } else if (type.is_wide()) {
    variable.relocations.push_back(read_address(lexer, variable.initial.size()));
  } else {
    lexer.fail("an address needs 64 bits");
  }
  for (int byte = 0; byte < type.bytes; ++byte, bits >>= 8) {
    variable.initial.push_back(static_cast<std::byte>(bits));
  }
}

void read_initial_values(Lexer& lexer, Type type, Variable& variable) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") read_initial_value(lexer, type, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected '}'");
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) lexer.fail("more values than the variable holds");
}

std::uint32_t read_parameters(Lexer& lexer, Function& function) {
  std::uint32_t count = 0;
  if (!lexer.accept("(") || lexer.accept(")")) return count;
  do {
    if (lexer.peek() != ".param") lexer.fail("expected '.param'");
    function.variables.push_back(read_variable(lexer));
    ++count;
  } while (lexer.accept(","));
  lexer.expect(")");
  return count;
}

/// Reads `.maxntid 128, 1, 1` and its kin. The rest are hints to the assembler.
void read_tuning(Lexer& lexer, Function& function) {
  while (lexer.at_directive()) {
    const std::string_view directive = lexer.take();
    if (directive == ".pragma") lexer.skip_past(";");
    std::uint64_t product = 1;
    while (lexer.at_number()) {
      product = times(lexer, product, lexer.take_integer());
      lexer.accept(",");
    }
    if (directive == ".maxntid" || directive == ".reqntid") function.max_threads = product;
  }
}

void read_function(Lexer& lexer, Module& module, Linkage linkage) {
  Function function;
  function.linkage = linkage;
  function.is_kernel = lexer.take() == ".entry";
  if (lexer.accept(".attribute")) lexer.skip_past(")");
  if (!function.is_kernel) function.result_count = read_parameters(lexer, function);
  function.name = lexer.take_name();
  function.parameter_count = read_parameters(lexer, function);
  read_tuning(lexer, function);
  if (lexer.accept(";")) return;
  if (!module.function_named.emplace(function.name, module.functions.size()).second) {
    lexer.fail("this function is defined twice");
  }
  read_body(lexer, module, function);
  module.functions.push_back(std::move(function));
}

void read_module_variable(Lexer& lexer, Module& module, Linkage linkage, bool is_extern) {
  Variable variable = read_variable(lexer);
  variable.linkage = linkage;
  variable.is_extern = is_extern;
  lexer.expect(";");
  // One that is defined elsewhere stays unknown; `.extern .shared` is dynamic shared memory.
  if (is_extern && variable.space != Space::shared) return;
  module.variable_named.emplace(variable.name, module.variables.size());
  module.variables.push_back(std::move(variable));
}

/// Undoes C's escapes. nvcc writes every byte outside ASCII as three octal digits.
std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "bfnrt";
  constexpr std::string_view controls = "\b\f\n\r\t";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
      continue;
    }
    const std::string_view digits = text.substr(++at, 3);
    unsigned byte = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr;
    if (end != digits.data()) {
      plain += static_cast<char>(byte);
      at += end - digits.data() - 1;
    } else {
      const std::size_t letter = letters.find(text[at]);
      plain += letter == std::string_view::npos ? text[at] : controls[letter];
    }
  }
  return plain;
}

std::uint32_t read_target(Lexer& lexer) {
  std::uint32_t target = 0;
  for (const char c : lexer.take_name()) {
    if (c >= '0' && c <= '9') target = (target * 10) + (c - '0');
  }
  while (lexer.accept(",")) lexer.take_name();
  return target;
}

void read_directive(Lexer& lexer, Module& module) {
  const bool is_extern = lexer.accept(".extern");
  Linkage linkage = lexer.accept(".visible") ? Linkage::visible : Linkage::internal;
  if (lexer.accept(".weak") || lexer.accept(".common") || is_extern) linkage = Linkage::weak;

  if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
    read_function(lexer, module, linkage);
  } else if (lexer.accept(".target")) {
    module.target = read_target(lexer);
  } else if (lexer.accept(".address_size")) {
    if (lexer.take_integer() != 64) lexer.fail("only 64-bit addresses are supported");
  } else if (lexer.accept(".file")) {
    read_file(lexer, module);
  } else if (lexer.accept(".section")) {
    lexer.skip_past("}");
  } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
    lexer.skip_past(";");
  } else {
    read_module_variable(lexer, module, linkage, is_extern);
  }
}

}  // namespace

Variable read_variable(Lexer& lexer) {
  const auto space = lexer.at_directive() ? space_named(lexer.peek().substr(1)) : std::nullopt;
  if (!space) lexer.fail("expected a declaration");
  lexer.take();

  std::optional<Type> type;
  std::uint64_t elements = 1;
  std::uint64_t alignment = 0;
  bool describes_target = false;  // After `.ptr`, attributes are about what it points to.
  while (lexer.at_directive()) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      const std::uint64_t stated = lexer.take_integer();
      if (!std::has_single_bit(stated) || stated > 1U << 16) lexer.fail("a bad alignment");
      if (!describes_target) alignment = stated;
    } else if (word == "attribute") {
      lexer.skip_past(")");
    } else if (word == "v2" || word == "v4") {
      elements = word == "v2" ? 2 : 4;
    } else if (word == "ptr") {
      describes_target = true;
    } else if (!describes_target) {
      type = type_named(word);
    }
  }
  if (!type) lexer.fail("expected a type");

  Variable variable;
  variable.name = lexer.take_name();
  variable.space = *space;
  variable.bytes = type->bytes * elements;
  variable.alignment = static_cast<std::uint32_t>(std::max(alignment, variable.bytes));
  while (lexer.accept("[")) {
    variable.bytes = times(lexer, variable.bytes, lexer.at_number() ? lexer.take_integer() : 0);
    lexer.expect("]");
  }
  if (lexer.accept("=")) read_initial_values(lexer, *type, variable);
  return variable;
}

void read_file(Lexer& lexer, Module& module) {
  const std::uint64_t number = lexer.take_integer();
  if (!lexer.peek().starts_with('"')) lexer.fail("expected a file's name");
  constexpr std::size_t longest_path = 1024;
  if (lexer.peek().size() > longest_path) lexer.fail("this file's name is too long");
  const std::string_view quoted = lexer.take();
  module.files[number] = unescaped(quoted.substr(1, quoted.size() - 2));
  while (lexer.accept(",")) lexer.take_integer();
}

Module read(std::string_view text, std::uint64_t max_bytes) {
  auto kept = std::make_unique<const std::string>(text);
  Lexer lexer(*kept, max_bytes);
  std::vector<Module> files;
  do {
    lexer.expect(".version");
    lexer.take_number();
    lexer.add_to_footprint(2 * sizeof(Module));
    files.emplace_back();
    while (!lexer.peek().empty() && lexer.peek() != ".version") read_directive(lexer, files.back());
  } while (!lexer.peek().empty());
  Module module = files.size() == 1 ? std::move(files.front()) : link(std::move(files));
  module.text = std::move(kept);
  module.footprint = lexer.footprint();
  return module;
}

}  // namespace sim::ptx
