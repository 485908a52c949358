#pragma once

#include "sim/ptx/lexer.hpp"
#include "sim/ptx/module.hpp"

// The rules of the grammar that the module's reader and the body's reader share.
namespace sim::ptx {

/// Reads one variable, from its state space up to but not including the `;` or `,` after it.
Variable read_variable(Lexer& lexer);

/// Reads what follows `.file`.
void read_file(Lexer& lexer, Module& module);

/// Reads a function's body, from its opening brace to its closing one.
void read_body(Lexer& lexer, Module& module, Function& function);

/// Makes one module of files that were compiled with `-rdc=true`. The caller gives it its text.
Module link(std::vector<Module> files);

}  // namespace sim::ptx
