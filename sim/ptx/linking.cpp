// Joins the files of a program that was compiled with `-rdc=true`, as a linker does.
#include <algorithm>
#include <utility>

#include "sim/ptx/grammar.hpp"

namespace sim::ptx {
namespace {

/// How many of the files define each name.
using Definitions = std::map<std::string_view, int>;

/// Calls `visit` with each use of a name that lies outside any function.
template <class Visit>
void for_each_use(Module& file, Visit visit) {
  for (Variable& variable : file.variables) {
    for (Relocation& relocation : variable.relocations) visit(relocation.symbol);
  }
  for (Function& function : file.functions) {
    for (Statement& statement : function.statements) {
      for (Operand& operand : statement.operands) {
        for (Term& term : operand.terms) {
          if (term.kind == Term::symbol) visit(term.name);
        }
      }
    }
  }
}

/// Each file has its own `$str`, and its own `static` functions. Those that clash get a number.
void rename_internals(Module& file, const Definitions& definitions, Module& whole) {
  std::map<std::string_view, std::string_view> renamed;
  const auto rename = [&](auto& symbol) {
    if (symbol.linkage != Linkage::internal || definitions.at(symbol.name) == 1) return;
    whole.new_names.push_back(std::string(symbol.name) + '.' +
                              std::to_string(whole.new_names.size()));
    renamed[symbol.name] = whole.new_names.back();
    symbol.name = whole.new_names.back();
  };
  std::ranges::for_each(file.variables, rename);
  std::ranges::for_each(file.functions, rename);
  for_each_use(file, [&](std::string_view& name) {
    if (renamed.contains(name)) name = renamed[name];
  });
}

/// Each file numbers its source files and its locations from 1.
void move_locations(Module& file, Module& whole) {
  const std::uint64_t files_before = whole.files.empty() ? 0 : whole.files.rbegin()->first;
  for (auto& [number, path] : file.files) whole.files[files_before + number] = std::move(path);

  const auto locations_before = static_cast<std::uint32_t>(whole.locations.size());
  const auto moved = [&](std::uint32_t index) { return index == 0 ? 0 : locations_before + index; };
  for (const auto& [source, line, inlined_at] : file.locations) {
    whole.locations.push_back({files_before + source, line, moved(inlined_at)});
  }
  for (Function& function : file.functions) {
    for (Statement& statement : function.statements) statement.location = moved(statement.location);
  }
}

/// Of several definitions the first one counts, unless it is weak and a later one is not.
template <class Symbol>
void move_symbols(std::vector<Symbol>& from, std::vector<Symbol>& to,
                  std::map<std::string_view, std::uint32_t>& named) {
  for (Symbol& symbol : from) {
    const auto [entry, is_new] = named.emplace(symbol.name, to.size());
    if (is_new) {
      to.push_back(std::move(symbol));
    } else if (symbol.linkage > to[entry->second].linkage) {
      to[entry->second] = std::move(symbol);
    }
  }
}

}  // namespace

Module link(std::vector<Module> files) {
  Definitions definitions;
  for (const Module& file : files) {
    for (const Variable& variable : file.variables) ++definitions[variable.name];
    for (const Function& function : file.functions) ++definitions[function.name];
  }
  Module whole;
  for (Module& file : files) {
    whole.target = std::max(whole.target, file.target);
    rename_internals(file, definitions, whole);
    move_locations(file, whole);
    move_symbols(file.variables, whole.variables, whole.variable_named);
    move_symbols(file.functions, whole.functions, whole.function_named);
  }
  return whole;
}

}  // namespace sim::ptx
