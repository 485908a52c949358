#include "sim/ptx/module.hpp"

#include <bit>
#include <initializer_list>
#include <utility>

namespace sim::ptx {
namespace {

bool contains_any(std::string_view path, std::initializer_list<std::string_view> parts) {
  bool found = false;
  for (const std::string_view part : parts) found |= path.find(part) != std::string_view::npos;
  return found;
}

/// Whether the path goes through `cuda/include/` or, say, `cuda-12.9/include/`.
bool is_under_cuda_include(std::string_view path) {
  const std::size_t include = path.find("/include/");
  if (include == std::string_view::npos) return false;
  const std::string_view root = path.substr(0, include);
  return root.substr(0, root.find_last_not_of("-.0123456789") + 1).ends_with("/cuda");
}

}  // namespace

bool is_in_toolkit(std::string_view path) {
  return path.starts_with("/usr/include/") || is_under_cuda_include(path) ||
         contains_any(path, {"-linux/include/", "/bin/../include/", "/include/cccl/",
                             "/include/c++/", "/include/cub/", "/include/thrust/"});
}

std::optional<Type> type_named(std::string_view name) {
  static constexpr std::pair<std::string_view, Type> types[] = {
      {"b32", {Type::bits, 4}},
      {"b64", {Type::bits, 8}},
      {"b16", {Type::bits, 2}},
      {"b8", {Type::bits, 1}},
      {"b128", {Type::bits, 16}},
      {"u32", {Type::unsigned_integer, 4}},
      {"u64", {Type::unsigned_integer, 8}},
      {"u16", {Type::unsigned_integer, 2}},
      {"u8", {Type::unsigned_integer, 1}},
      {"u16x2", {Type::unsigned_integer, 4, true}},
      {"s32", {Type::signed_integer, 4}},
      {"s64", {Type::signed_integer, 8}},
      {"s16", {Type::signed_integer, 2}},
      {"s8", {Type::signed_integer, 1}},
      {"s16x2", {Type::signed_integer, 4, true}},
      {"f32", {Type::floating, 4}},
      {"f64", {Type::floating, 8}},
      {"f16", {Type::floating, 2}},
      {"f16x2", {Type::floating, 4, true}},
      {"bf16", {Type::bfloat, 2}},
      {"bf16x2", {Type::bfloat, 4, true}},
      {"pred", {Type::predicate, 1}},
  };
  for (const auto& [known, type] : types) {
    if (name == known) return type;
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  if (name == "shared" || name == "shared::cta" || name == "shared::cluster") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::param;
  return std::nullopt;
}

std::uint64_t Term::bits(bool wide) const {
  if (kind == single && wide) {
    return std::bit_cast<std::uint64_t>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(value))});
  }
  if (kind == real && !wide) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
  }
  return value;
}

Origin origin_of(const Module& module, std::uint32_t location) {
  constexpr int deepest_inlining = 200;
  Origin innermost;
  for (int depth = 0; location != 0 && depth < deepest_inlining; ++depth) {
    const Location& frame = module.locations[location];
    const auto file = module.files.find(frame.file);
    const std::string_view path = file == module.files.end() ? std::string_view() : file->second;
    if (!is_in_toolkit(path)) return {path, frame.line, innermost.in_library};
    if (depth == 0) innermost = {path, frame.line};
    innermost.in_library |= contains_any(path, {"/cub/", "/thrust/", "/cooperative_groups"});
    location = frame.inlined_at;
  }
  return innermost;
}

}  // namespace sim::ptx
