#include "sim/runtime/host/host_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include <cstdint>

namespace sim::runtime {
namespace {

Dwfl* open_process() {
  // Only the lines inside the files themselves: the usual search may ask a server for more.
  static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                           .find_debuginfo = [](auto...) { return -1; },
                                           .section_address = nullptr,
                                           .debuginfo_path = nullptr};
  Dwfl* process = dwfl_begin(&callbacks);
  dwfl_linux_proc_report(process, getpid());
  dwfl_report_end(process, nullptr, nullptr);
  return process;
}

Dwarf_Word number_in(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

/// Appends the inlined calls under `scope` that hold the address, innermost first.
bool add_inlined_calls(Dwarf_Die scope, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    // A lambda's code lies outside that of the function around it, so every scope is searched.
    if (!add_inlined_calls(child, address, calls) && dwarf_haspc(&child, address) != 1) continue;
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) calls.push_back(child);
    return true;
  }
  return false;
}

}  // namespace

std::vector<SourceLine> lines_at(const void* instruction) {
  static Dwfl* const process = open_process();
  const auto address = reinterpret_cast<Dwarf_Addr>(instruction);
  Dwfl_Module* module = dwfl_addrmodule(process, address);
  int line = 0;
  const char* file =
      dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr, nullptr);
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  Dwarf_Files* files = nullptr;
  if (file == nullptr || unit == nullptr || dwarf_haspc(unit, address - bias) != 1 ||
      dwarf_getsrcfiles(unit, &files, nullptr) != 0) {
    return {};
  }

  std::vector<SourceLine> lines = {{file, static_cast<std::uint32_t>(line)}};
  std::vector<Dwarf_Die> calls;
  add_inlined_calls(*unit, address - bias, calls);
  for (Dwarf_Die& call : calls) {
    file = dwarf_filesrc(files, number_in(call, DW_AT_call_file), nullptr, nullptr);
    if (file == nullptr) continue;
    lines.push_back({file, static_cast<std::uint32_t>(number_in(call, DW_AT_call_line))});
  }
  return lines;
}

}  // namespace sim::runtime
