#include "sim/command/command_line.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>

#include "sim/command/build.hpp"
#include "sim/command/build_program.hpp"

namespace sim::command {
namespace {

using support::Words;

/// A negative number is not one.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && word[1] != '.' &&
         std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

/// `--arch 80`, `--arch=sm_80` and `--nvcc=FLAG` in nvcc's words.
void add_alias(const std::string& name, const std::string& value, Words& nvcc) {
  const bool is_number = value.find_first_of("0123456789") == 0;
  nvcc.push_back(name == "--nvcc" ? value : (is_number ? "-arch=sm_" : "-arch=") + value);
}

void check_files(const Words& files) {
  if (files.empty()) throw std::runtime_error("say which file to run. See ./course sim --help");
  for (const std::string& file : files) {
    if (!std::filesystem::is_regular_file(file)) throw std::runtime_error(file + ": no such file");
  }
}

}  // namespace

CommandLine parse_command_line(CLI::App& app, const Words& words) {
  Words own;
  Words nvcc;
  CommandLine line;
  bool has_file = false;
  const auto end = std::ranges::find(words, "--");
  for (auto at = words.begin(); at != end; ++at) {
    const std::string& word = *at;
    const std::string name = word.substr(0, word.find('='));
    const auto next_word = [&] {
      if (at + 1 == end) throw std::runtime_error(word + " needs a value");
      return *++at;
    };
    if (!is_flag(word)) {
      const bool is_file =
          !has_file || word.ends_with(".cu") || is_host_source(word) || is_compiled(word);
      (is_file ? nvcc : line.arguments).push_back(word);
      has_file = true;
    } else if (const CLI::Option* option = app.get_option_no_throw(name)) {
      own.push_back(word);
      if (word == name && option->get_items_expected_max() > 0) own.push_back(next_word());
    } else if (name == "--arch" || name == "--nvcc") {
      add_alias(name, word == name ? next_word() : word.substr(name.size() + 1), nvcc);
    } else {
      nvcc.push_back(word);
      if (toolchain::takes_next_word(word)) nvcc.push_back(next_word());
    }
  }
  if (end != words.end()) line.arguments.insert(line.arguments.end(), end + 1, words.end());

  app.parse(Words(own.rbegin(), own.rend()));  // CLI11 takes them from the back.
  line.build = toolchain::parse_flags(nvcc);
  check_files(values_of(line.build, ""));
  return line;
}

}  // namespace sim::command
