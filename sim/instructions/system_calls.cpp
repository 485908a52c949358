// The functions that the driver supplies: `printf`, `assert`, `malloc` and `free`.

#include <algorithm>
#include <cstdio>

#include "sim/instructions/families.hpp"
#include "sim/instructions/linker.hpp"
#include "sim/instructions/requests.hpp"
#include "sim/machine/grid.hpp"

namespace sim::machine {
namespace {

constexpr std::size_t longest_string = 1 << 14;
constexpr int widest_field = 1024;

/// One lane's view of a call.
class Caller {
 public:
  Caller(Warp& warp, const Instruction& instruction, int lane)
      : warp_(warp),
        instruction_(instruction),
        lane_(lane),
        call_(warp.grid().kernel.calls[instruction.variant]) {}

  std::uint64_t argument(std::size_t index) const {
    std::uint64_t bits = 0;
    const std::span<const std::byte> place = in_frame(call_.arguments[index]);
    std::copy(place.begin(), place.end(), reinterpret_cast<std::byte*>(&bits));
    return bits;
  }

  void answer(std::uint64_t bits) const {
    if (call_.results.empty()) return;
    const std::span<std::byte> place = in_frame(call_.results[0]);
    std::copy_n(reinterpret_cast<const std::byte*>(&bits), place.size(), place.begin());
  }

  std::uint64_t value_at(Address address, std::uint8_t bytes) const {
    return read_value(bytes_at(warp_, instruction_, lane_, address, bytes).data(),
                      {Type::bits, bytes});
  }

  std::string string_at(Address address, std::size_t longest = longest_string) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < longest) {
      const auto letter = static_cast<char>(value_at(address + text.size(), 1));
      if (letter == '\0') break;
      text += letter;
    }
    return text;
  }

 private:
  std::span<std::byte> in_frame(Slot slot) const {
    return warp_.stack(lane_).subspan(warp_.frame().stack_base + slot.offset,
                                      std::min(slot.bytes, 8U));
  }

  Warp& warp_;
  const Instruction& instruction_;
  int lane_;
  const Call& call_;
};

/// Formats as `printf` does, from arguments that lie in a row, each aligned to its size.
class Printer {
 public:
  explicit Printer(const Caller& caller)
      : caller_(caller), format_(caller.string_at(caller.argument(0))), next_(caller.argument(1)) {}

  /// Appends to the output, until that has `limit` bytes. Returns the number of arguments.
  int print(std::string& output, std::size_t limit) {
    while (!rest_.empty()) {
      const std::size_t plain = std::min(rest_.find('%'), rest_.size());
      const std::string piece = plain > 0 ? std::string(take(plain)) : take_conversion();
      output.append(piece, 0, limit - std::min(limit, output.size()));
    }
    return arguments_;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_all(std::string_view letters) {
    return take(rest_.find_first_not_of(letters));
  }

  std::uint64_t next_argument(std::uint8_t bytes) {
    ++arguments_;
    next_ = ((next_ + bytes - 1) / bytes * bytes) + bytes;
    return caller_.value_at(next_ - bytes, bytes);
  }

  int take_number() {
    int number = 0;
    if (rest_.starts_with('*')) {
      take(1);
      number = static_cast<int>(next_argument(4));
    }
    for (const char digit : take_all("0123456789")) {
      number = (std::clamp(number, 0, widest_field) * 10) + (digit - '0');
    }
    return std::clamp(number, -widest_field, widest_field);
  }

  std::string take_conversion() {
    const std::string_view whole = rest_;
    std::string form(take(1));
    form += take_all("-+ #0");
    if (const int width = take_number(); width != 0) form += std::to_string(width);
    const int precision = rest_.starts_with('.') ? (take(1), take_number()) : -1;
    if (precision >= 0) form += "." + std::to_string(precision);
    const std::string_view size = take_all("hljzt");
    const bool is_long = !size.empty() && size[0] != 'h';
    const std::string_view letter = take(1);
    const auto is_one_of = [&](std::string_view letters) {
      return letter.find_first_of(letters) == 0;
    };

    if (letter == "%") return "%";
    if (letter == "p") return format(form + "s", hexadecimal(next_argument(8)).c_str());
    if (letter == "s") {
      const std::size_t longest = precision < 0 ? longest_string : precision;
      return format(form + "s", caller_.string_at(next_argument(8), longest).c_str());
    }
    if (is_one_of("fFeEgGaA"))
      return format(form += letter, std::bit_cast<double>(next_argument(8)));
    if (!is_one_of("diuoxXc")) return std::string(whole.substr(0, whole.size() - rest_.size()));
    if (is_long && letter != "c")
      return format(form.append("ll") += letter, static_cast<long long>(next_argument(8)));
    if (size == "h" || size == "hh") form += letter == "c" ? "" : size;
    return format(form += letter, static_cast<int>(next_argument(4)));
  }

  static std::string hexadecimal(std::uint64_t address) {
    return address == 0 ? "(nil)" : format("0x%llx", static_cast<long long>(address));
  }

  /// The form was put together above, from parts that were checked, for a value of this type.
  template <class T>
  static std::string format(const std::string& form, T value) {
    std::string text(std::max(std::snprintf(nullptr, 0, form.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, form.c_str(), value);
    return text;
  }

  const Caller& caller_;
  std::string format_;
  std::string_view rest_ = format_;
  Address next_;
  int arguments_ = 0;
};

void print(Warp& warp, const Instruction& instruction, Lanes lanes) {
  Grid& grid = warp.grid();
  for (const int lane : EachLane(lanes)) {
    const Caller caller(warp, instruction, lane);
    const std::uint64_t room = grid.launch.limits.printf_bytes;
    caller.answer(grid.output.size() >= room ? 0 : Printer(caller).print(grid.output, room));
    if (grid.output.size() >= room) ++grid.lost_prints;
  }
  grid.print_line = instruction.line;
}

void fail_assertion(Warp& warp, const Instruction& instruction, Lanes lanes) {
  const Caller caller(warp, instruction, first_lane(lanes));
  warp.grid().hazards.stop(StopKind::assertion, warp.site(instruction, first_lane(lanes)),
                           "failed the assertion `" + caller.string_at(caller.argument(0)) + "`.");
}

/// No change to the heap can be undone.
Grid& about_to_change_heap(Warp& warp) {
  if (warp.grid().is_rerun) throw Halt{{StopKind::unsupported, {}, "A rerun has no heap."}};
  warp.grid().trail.give_up();
  return warp.grid();
}

void allocate(Warp& warp, const Instruction& instruction, Lanes lanes) {
  Grid& grid = about_to_change_heap(warp);
  grid.used_heap = true;
  const std::uint64_t heap_bytes =
      std::max(grid.launch.limits.heap_bytes, grid.hardware.heap_bytes);
  for (const int lane : EachLane(lanes)) {
    const Caller caller(warp, instruction, lane);
    const std::uint64_t bytes = std::max<std::uint64_t>(caller.argument(0), 1);
    Address address = 0;
    if (bytes <= heap_bytes - grid.hardware.heap_bytes) {
      Segment& segment = grid.memory.allocate(bytes, !grid.options.checks);
      segment.from_heap = true;
      grid.hardware.heap_bytes += bytes;
      address = segment.base;
    }
    caller.answer(address);
  }
  ++grid.changes;
}

void release(Warp& warp, const Instruction& instruction, Lanes lanes) {
  Grid& grid = about_to_change_heap(warp);
  for (const int lane : EachLane(lanes)) {
    const Address address = Caller(warp, instruction, lane).argument(0);
    if (address == 0) continue;
    const Segment* segment = grid.memory.find(address);
    if (segment == nullptr || !segment->from_heap || segment->base != address) {
      grid.hazards.stop(StopKind::trap, warp.site(instruction, lane),
                        "frees a pointer that malloc did not return, or frees it twice.");
    }
    grid.hardware.heap_bytes -= segment->bytes;
    grid.memory.release(address);
  }
  ++grid.changes;
}

}  // namespace

bool emit_system_call(Decoder& decoder, std::string_view name, std::uint32_t call) {
  struct SystemCall {
    std::string_view name;
    Handler run;
    std::size_t arguments;
    Flow flow = Flow::next;
  };
  static constexpr SystemCall known[] = {{"vprintf", print, 2},
                                         {"__assertfail", fail_assertion, 5, Flow::stop},
                                         {"malloc", allocate, 1},
                                         {"free", release, 1}};
  for (const SystemCall& system_call : known) {
    if (system_call.name != name) continue;
    decoder.require(decoder.linker().kernel().calls[call].arguments.size() ==
                    system_call.arguments);
    decoder.emit(system_call.flow, system_call.run).variant = call;
    if (name == "malloc" || name == "free") decoder.linker().kernel().habits.is_repeatable = false;
    return true;
  }
  // The runtime's calls from device code. nvcc makes a launch of the first two.
  if (name.starts_with("__cudaCDP") || name.starts_with("cuda")) {
    const bool launches = name.find("GetParameterBuffer") != std::string_view::npos ||
                          name.find("LaunchDevice") != std::string_view::npos;
    const std::string called =
        name.starts_with("cuda")
            ? std::string(name)
            : "cuda" + std::string(name.substr(std::min(name.size(), sizeof "__cudaCDP")));
    emit_unsupported(
        decoder, (launches ? "A launch from a kernel"
                           : "The call of " + called.substr(0, 80) + " from a kernel") +
                     " (dynamic parallelism) is not supported by the simulator. It needs a GPU");
    return true;
  }
  return false;
}

}  // namespace sim::machine
