#include "sim/instructions/linker.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "sim/core/memory.hpp"
#include "sim/instructions/decoder.hpp"
#include "sim/machine/analysis.hpp"

namespace sim::machine {

Address LoadedModule::address_of(std::string_view name) const {
  if (const auto found = syntax.variable_named.find(name); found != syntax.variable_named.end()) {
    return addresses[found->second];
  }
  const auto found = syntax.function_named.find(name);
  return found == syntax.function_named.end() ? 0 : window::functions + found->second;
}

void Linker::link(std::uint32_t function) {
  kernel_.name = module_.syntax.functions[function].name;
  is_needed_.resize(module_.syntax.functions.size());
  needed_ = {function};
  lay_out_shared(function);
  // Decoding a function adds those that it calls.
  while (kernel_.routines.size() < needed_.size()) decode(needed_[kernel_.routines.size()]);
  list_steps(kernel_);
}

// As ptxas does: the kernel's own variables, then the module's that it uses, each in the order of
// their declarations, and then dynamic shared memory.
void Linker::lay_out_shared(std::uint32_t kernel) {
  const ptx::Module& syntax = module_.syntax;
  std::vector<std::uint32_t> reached = {kernel};
  std::set<std::string_view> named;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const ptx::Statement& statement : syntax.functions[reached[next]].statements) {
      for (const ptx::Operand& operand : statement.operands) {
        for (const Term& term : operand.terms) {
          if (term.kind != Term::symbol || !named.insert(term.name).second) continue;
          if (defines_function(term.name)) reached.push_back(syntax.function_named.at(term.name));
        }
      }
    }
  }

  constexpr std::uint64_t widest_alignment = 1024;
  std::uint64_t end = 0;
  std::uint64_t dynamic_alignment = 16;
  const auto place = [&](std::uint64_t alignment, std::uint64_t bytes) {
    const std::uint64_t offset = (end + alignment - 1) / alignment * alignment;
    end = offset + bytes;
    return static_cast<std::uint32_t>(offset % widest_alignment);
  };
  const auto lay_out = [&](const ptx::Variable& variable) {
    if (variable.space != Space::shared) return;
    if (variable.is_extern) {
      dynamic_alignment = std::max<std::uint64_t>(dynamic_alignment, variable.alignment);
    } else {
      skews_[&variable] = place(variable.alignment, variable.bytes);
    }
  };
  std::ranges::for_each(syntax.functions[kernel].variables, lay_out);
  for (const ptx::Variable& variable : syntax.variables) {
    if (named.contains(variable.name)) lay_out(variable);
  }
  kernel_.shared[DecodedKernel::dynamic_shared].skew = place(dynamic_alignment, 0);
}

void Linker::decode(std::uint32_t function) {
  const ptx::Function& syntax = module_.syntax.functions[function];
  grow((syntax.variables.size() + 1) * sizeof(Routine));
  Routine routine;
  routine.function = function;
  Decoder decoder(*this, syntax, routine);

  std::vector<std::uint32_t> statement_starts;
  const auto append = [&](const ptx::Statement& statement) {
    statement_starts.push_back(static_cast<std::uint32_t>(kernel_.instructions.size()));
    decoder.decode(statement);
    grow((kernel_.instructions.size() - statement_starts.back()) * 3 * sizeof(Instruction));
    for (const ptx::Operand& operand : statement.operands)
      grow(operand.terms.size() * sizeof(Slot));
  };
  for (const ptx::Statement& statement : syntax.statements) append(statement);
  // Running off the end of a function returns from it.
  append({"ret", {}, {}, syntax.statements.empty() ? 0 : syntax.statements.back().location});

  const std::size_t registers = decoder.register_widths().size();
  forward_constants(kernel_, statement_starts.front(), registers);
  find_aggregated_atomics(kernel_, statement_starts.front(), registers);
  find_polls(kernel_, statement_starts.front(), registers);
  routine.entry = find_basic_blocks(kernel_, statement_starts);
  find_reconvergence_points(kernel_, routine.entry);
  classify_accesses(kernel_, routine.entry, registers);
  find_carried_registers(kernel_, routine.entry, registers);
  allocate_registers(kernel_, routine, registers);
  kernel_.routines.push_back(std::move(routine));
}

void Linker::grow(std::uint64_t bytes) {
  footprint_ += bytes;
  if (footprint_ > std::min<std::uint64_t>(max_bytes_, UINT32_MAX)) {
    throw Error(ErrorCode::invalid_ptx,
                std::string(kernel_.name) + " is too large for the simulator's memory");
  }
}

void Linker::need(std::uint32_t function) {
  if (is_needed_[function] || module_.syntax.functions[function].is_kernel) return;
  is_needed_[function] = true;
  needed_.push_back(function);
}

void Linker::need_all_functions() {
  if (std::exchange(needs_all_, true)) return;
  for (std::uint32_t function = 0; function < is_needed_.size(); ++function) need(function);
}

bool Linker::defines_function(std::string_view name) const {
  return module_.syntax.function_named.contains(name);
}

Operand Linker::new_constant(std::uint64_t bits, bool wide) {
  const std::size_t row = wide ? kernel_.wide_constants.size() : kernel_.narrow_constants.size();
  grow(sizeof(WideRow));
  if (wide) {
    kernel_.wide_constants.emplace_back().fill(bits);
  } else {
    kernel_.narrow_constants.emplace_back().fill(static_cast<std::uint32_t>(bits));
  }
  return {static_cast<std::uint32_t>(row), 0, Operand::constants, wide};
}

Operand Linker::constant(std::uint64_t bits, bool wide) {
  const auto known = constants_.find({bits, wide});
  if (known != constants_.end()) return known->second;
  return constants_[{bits, wide}] = new_constant(bits, wide);
}

Operand Linker::constant(const NarrowRow& row) {
  const Operand operand = new_constant(0, false);
  kernel_.narrow_constants[operand.row] = row;
  return operand;
}

Operand Linker::argument(std::uint32_t offset, ptx::Type type) {
  kernel_.argument_rows.push_back({new_constant(0, type.is_wide()), offset, type});
  return kernel_.argument_rows.back().row;
}

Address Linker::shared_address(const ptx::Variable& variable) {
  if (variable.is_extern) {
    return window::shared_variable(DecodedKernel::dynamic_shared) +
           kernel_.shared[DecodedKernel::dynamic_shared].skew;
  }

  if (const auto known = shared_.find(&variable); known != shared_.end()) return known->second;
  const Address address = window::shared_variable(kernel_.shared.size()) + skews_[&variable];
  constexpr std::size_t max_variables = 256;
  if (kernel_.shared.size() == max_variables)
    throw Unsupported("in a kernel with this many shared variables");
  kernel_.shared.push_back({variable.name, variable.bytes, skews_[&variable]});
  return shared_[&variable] = address;
}

Address Linker::reserved_shared_address() {
  kernel_.shared[DecodedKernel::reserved_shared].bytes = limits::reserved_shared_bytes_per_block;
  return window::shared_variable(DecodedKernel::reserved_shared);
}

Space Linker::space_of(std::string_view name) const {
  const auto found = module_.syntax.variable_named.find(name);
  if (found == module_.syntax.variable_named.end()) return Space::global;
  return module_.syntax.variables[found->second].space;
}

Address Linker::address_of(std::string_view name) {
  const ptx::Module& syntax = module_.syntax;
  if (space_of(name) == Space::shared) {
    return shared_address(syntax.variables[syntax.variable_named.at(name)]);
  }
  if (defines_function(name)) need(syntax.function_named.at(name));
  const Address address = module_.address_of(name);
  if (address == 0) {
    throw Unsupported("with `" + std::string(name.substr(0, 200)) + "`, which is not defined");
  }
  return address;
}

const ptx::Origin& Linker::origin(std::uint32_t location) {
  if (last_origin_.first != location) {
    last_origin_ = {location, ptx::origin_of(module_.syntax, location)};
  }
  return last_origin_.second;
}

std::uint32_t Linker::line_of(std::uint32_t location) {
  const ptx::Origin& found = origin(location);
  const auto [entry, is_new] = lines_.emplace(std::pair(found.file, found.line), lines_.size());
  if (is_new) {
    grow(sizeof(LineCounts) + found.file.size());
    kernel_.lines.push_back(found);
  }
  return entry->second;
}

}  // namespace sim::machine
