// Reads the body of a function, and resolves its names through nested `{ }` scopes.
#include <array>
#include <charconv>
#include <span>
#include <utility>

#include "sim/ptx/grammar.hpp"

namespace sim::ptx {
namespace {

constexpr std::size_t deepest_scope = 64;
constexpr std::size_t longest_list = 1024;

/// `.reg .b32 %r<100>`. A register gets its number when it is first used.
struct RegisterRange {
  Type type;
  std::uint64_t count = 0;
};

struct Scope {
  std::size_t first_statement = 0;
  std::map<std::string_view, Term> names;
  std::map<std::string_view, RegisterRange> ranges;
  std::map<std::string_view, std::size_t> labels;
};

class BodyReader {
 public:
  BodyReader(Lexer& lexer, Module& module, Function& function)
      : lexer_(lexer), module_(module), function_(function) {}

  void read() {
    lexer_.expect("{");
    open_scope();
    for (std::size_t index = 0; index < function_.variables.size(); ++index) name_variable(index);
    while (!scopes_.empty()) {
      if (lexer_.accept("{")) {
        open_scope();
      } else if (lexer_.accept("}")) {
        close_scope();
      } else if (lexer_.at_directive()) {
        read_directive();
      } else if (!lexer_.accept(";")) {
        read_statement();
      }
    }
  }

 private:
  void open_scope() {
    if (scopes_.size() == deepest_scope) lexer_.fail("scopes are nested too deeply");
    scopes_.emplace_back().first_statement = function_.statements.size();
  }

  /// A label may be used before it is defined, so labels are resolved last.
  void close_scope() {
    const Scope& scope = scopes_.back();
    for (std::size_t index = scope.first_statement; index < function_.statements.size(); ++index) {
      for (Operand& operand : function_.statements[index].operands) {
        for (Term& term : operand.terms) resolve_label(scope, term);
      }
    }
    scopes_.pop_back();
  }

  void resolve_label(const Scope& scope, Term& term) {
    if (term.kind != Term::symbol) return;
    const auto label = scope.labels.find(term.name);
    if (label != scope.labels.end()) term = {Term::label, false, label->second, term.name};
  }

  void name_variable(std::size_t index) {
    const std::string_view name = function_.variables[index].name;
    scopes_.back().names[name] = {Term::variable, false, index, name};
  }

  Term name_register(Scope& scope, std::string_view name, Type type) {
    const Term term{Term::reg, false, function_.registers.size(), name};
    function_.registers.push_back(type);
    if (type.bytes == 16) function_.registers.push_back({Type::bits, 8});
    return scope.names[name] = term;
  }

  void read_directive() {
    if (lexer_.accept(".loc")) {
      read_location();
    } else if (lexer_.accept(".reg")) {
      read_registers();
    } else if (lexer_.accept(".file")) {
      read_file(lexer_, module_);
    } else if (lexer_.accept(".pragma") || lexer_.accept(".callprototype") ||
               lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else if (lexer_.peek() == ".branchtargets") {
      read_instruction(std::nullopt, lexer_.take());  // Its label now names the list of targets.
    } else {
      function_.variables.push_back(read_variable(lexer_));
      name_variable(function_.variables.size() - 1);
      lexer_.expect(";");
    }
  }

  using Place = std::array<std::uint64_t, 3>;  // File, line and column.
  Place read_place() {
    return {lexer_.take_integer(), lexer_.take_integer(), lexer_.take_integer()};
  }

  std::uint32_t add_location(const Place& place, std::uint32_t inlined_at) {
    module_.locations.push_back({place[0], static_cast<std::uint32_t>(place[1]), inlined_at});
    return latest_at_[place] = static_cast<std::uint32_t>(module_.locations.size() - 1);
  }

  void read_location() {
    const Place place = read_place();
    std::uint32_t inlined_at = 0;
    if (lexer_.accept(",")) {
      lexer_.skip_past("inlined_at");
      const Place caller = read_place();
      const auto known = latest_at_.find(caller);
      inlined_at = known == latest_at_.end() ? add_location(caller, 0) : known->second;
    }
    // Line 0 marks code that the compiler made up: it stays with the line before.
    if (place[1] == 0) return;
    place_hoisted_loads(place);
    location_ = add_location(place, inlined_at);
  }

  /// A load that was moved out of a loop has no line, and so seems a part of whatever came before.
  /// If that is an atomic function, it cannot be. Its loop ended just before the next line.
  void place_hoisted_loads(const Place& next) {
    const Location& atomic = module_.locations[location_];
    const Location call = module_.locations[atomic.inlined_at];
    std::vector<Statement>& statements = function_.statements;
    if (call.inlined_at != 0 || call.file != next[0] || next[1] <= call.line + 1 ||
        atomic.file == call.file)
      return;
    auto first = statements.end();
    while (first != statements.begin() && std::prev(first)->location == location_) --first;
    if (first == statements.end() || !first->name.starts_with("atom.")) return;
    for (Statement& statement : std::span(first, statements.end())) {
      if (statement.name.starts_with("ld."))
        statement.location = add_location({next[0], next[1] - 1, 0}, 0);
    }
  }

  void read_registers() {
    const auto type = lexer_.at_directive() ? type_named(lexer_.take().substr(1)) : std::nullopt;
    if (!type) {  // A vector register, say. Instructions that use it will be unsupported.
      lexer_.skip_past(";");
      return;
    }
    do {
      const std::string_view name = lexer_.take_name();
      if (lexer_.accept("<")) {
        scopes_.back().ranges[name] = {*type, lexer_.take_integer()};
        lexer_.expect(">");
      } else {
        name_register(scopes_.back(), name, *type);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  Term look_up(std::string_view name) {
    if (name == "_") return {};
    if (name == "WARP_SZ") return {Term::integer, false, 32, name};
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    std::uint64_t number = UINT64_MAX;
    std::from_chars(std::to_address(name.begin()) + stem.size(), std::to_address(name.end()),
                    number);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto known = scope->names.find(name); known != scope->names.end()) {
        return known->second;
      }
      const auto range = scope->ranges.find(stem);
      if (range != scope->ranges.end() && number < range->second.count) {
        return name_register(*scope, name, range->second.type);
      }
    }
    return {Term::symbol, false, 0, name};
  }

  Term read_term() {
    if (lexer_.at_number()) return lexer_.take_number();
    const bool negated = lexer_.accept("!");
    Term term = look_up(lexer_.take_name());
    term.negated = negated;
    return term;
  }

  Operand read_list(std::string_view closer) {
    Operand operand{Operand::list, {}, 0};
    if (lexer_.accept(closer)) return operand;
    do {
      if (operand.terms.size() == longest_list) lexer_.fail("this list is too long");
      operand.terms.push_back(read_term());
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    if (lexer_.accept("|")) operand.terms.push_back(read_term());
    return operand;
  }

  Operand read_operand() {
    if (lexer_.accept("{")) return read_list("}");
    if (lexer_.accept("(")) return read_list(")");
    const Operand::Shape shape = lexer_.accept("[") ? Operand::address : Operand::plain;
    Operand operand{shape, {read_term()}, lexer_.accept_offset()};
    const Term first = operand.terms.front();
    if (shape == Operand::address) {
      if (!lexer_.accept(",")) {
        lexer_.expect("]");
        return operand;
      }
      lexer_.skip_past("]");  // A texture's coordinates, which no supported instruction has.
      operand.terms.clear();
    } else if (lexer_.accept("|")) {
      operand.terms.push_back(read_term());
    } else if (first.kind == Term::reg && function_.registers[first.value].bytes == 16) {
      operand.shape = Operand::list;
      operand.terms.push_back({Term::reg, false, first.value + 1, first.name});
    }
    return operand;
  }

  void read_statement() {
    std::optional<Term> guard;
    if (lexer_.accept("@")) guard = read_term();
    const std::string_view name = lexer_.take_name();
    if (guard || !lexer_.accept(":")) {
      read_instruction(guard, name);
    } else if (!scopes_.back().labels.emplace(name, function_.statements.size()).second) {
      lexer_.fail("the label before this is defined twice");
    }
  }

  void read_instruction(const std::optional<Term>& guard, std::string_view name) {
    Statement statement{name, guard, {}, location_};
    if (!lexer_.accept(";")) {
      do {
        if (statement.operands.size() == longest_list) lexer_.fail("too many operands");
        statement.operands.push_back(read_operand());
      } while (lexer_.accept(","));
      lexer_.expect(";");
    }
    function_.statements.push_back(std::move(statement));
  }

  Lexer& lexer_;
  Module& module_;
  Function& function_;
  std::vector<Scope> scopes_;
  std::map<Place, std::uint32_t> latest_at_;
  std::uint32_t location_ = 0;
};

}  // namespace

void read_body(Lexer& lexer, Module& module, Function& function) {
  BodyReader(lexer, module, function).read();
  for (Type& type : function.registers) {
    if (type.bytes == 16) type.bytes = 8;
  }
}

}  // namespace sim::ptx
