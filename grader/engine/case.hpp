#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace marking {

/// What a lab's arrays and numbers are made of.
template <class T>
concept Element = std::is_same_v<T, int> || std::is_same_v<T, float>;

/// One argument of `solve`.
struct Argument {
  enum class Role : std::uint8_t { number, input, output, scratch };

  std::string name;
  Role role = Role::number;
  bool is_float = false;
  std::vector<std::uint32_t> words;  ///< The bits of the values; for an output, the expected ones.

  [[nodiscard]] std::size_t bytes() const { return words.size() * sizeof(std::uint32_t); }
};

/// One call of `solve`, with the answer that it should give. Add the arguments in their order.
///
///     Case("three values").input("x", x).number("count", 3).output("y", expected)
struct Case {
  explicit Case(std::string description) : name(std::move(description)) {}

  template <Element T>
  Case&& number(std::string argument, T value) && {
    return add(std::move(argument), Argument::Role::number, std::vector{value});
  }
  template <Element T>
  Case&& input(std::string argument, const std::vector<T>& values) && {
    return add(std::move(argument), Argument::Role::input, values);
  }
  template <Element T>
  Case&& output(std::string argument, const std::vector<T>& expected) && {
    return add(std::move(argument), Argument::Role::output, expected);
  }
  /// Room for `size` ints that `solve` may use as it likes.
  Case&& scratch(std::string argument, int size) && {
    return add(std::move(argument), Argument::Role::scratch, std::vector<int>(size));
  }

  /// How many values the arguments with this role have in all.
  [[nodiscard]] std::size_t size(Argument::Role role) const {
    std::size_t total = 0;
    for (const Argument& argument : arguments) {
      if (argument.role == role) total += argument.words.size();
    }
    return total;
  }

  std::string name;
  std::vector<Argument> arguments;

 private:
  template <Element T>
  Case&& add(std::string argument, Argument::Role role, const std::vector<T>& values) {
    Argument added = {std::move(argument), role, std::is_same_v<T, float>, {}};
    for (const T value : values) added.words.push_back(std::bit_cast<std::uint32_t>(value));
    arguments.push_back(std::move(added));
    return std::move(*this);
  }
};

}  // namespace marking
