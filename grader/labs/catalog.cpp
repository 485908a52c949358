#include "labs/catalog.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace marking {
namespace {

/// A lab's definition and its files.
struct CatalogEntry {
  const char* name;
  Lab (*define)();
  const char* starter;
  const char* solution;
  const char* recorded;
};

constexpr CatalogEntry catalog[] = {
#include "labs/entries.inc"
};

const Lab* define(const CatalogEntry& entry) {
  auto* lab = new Lab(entry.define());  // Needed until the process ends.
  lab->info.name = entry.name;
  lab->info.starter = entry.starter;
  lab->info.solution = entry.solution;
  lab->info.recorded = entry.recorded;
  return lab;
}

bool answers_to(std::string_view name, std::string_view asked) {
  const std::string_view number = name.substr(0, name.find('_'));
  return asked == name || asked == number || "0" + std::string(asked) == number;
}

}  // namespace

const std::vector<const Lab*>& all_labs() {
  static const std::vector<const Lab*> labs = [] {
    std::vector<const Lab*> defined;
    for (const CatalogEntry& entry : catalog) defined.push_back(define(entry));
    return defined;
  }();
  return labs;
}

const Lab& find_lab(std::string_view name) {
  std::string list;
  for (const Lab* lab : all_labs()) {
    if (answers_to(lab->info.name, name)) return *lab;
    list += fmt::format("\n  {:<25} {}", lab->info.name, lab->info.title);
  }
  throw std::invalid_argument(fmt::format("there is no lab \"{}\". There are:{}", name, list));
}

const LabInfo& info(const Lab& lab) { return lab.info; }

}  // namespace marking
