// NVIDIA does not document these layouts. They are what nvcc 12.8 to 13.0 write.

#include "sim/runtime/fat_binary.hpp"

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <map>

namespace sim::runtime {
namespace {

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* fat_binary;
  const char* const* linked_from;  ///< In `linked_version`: each file's fat binary, and a null.
};

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct Entry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t unused_1[3];
  std::uint32_t architecture;
  std::uint32_t unused_2[2];
  std::uint64_t flags;
};

/// An item of a kernel's `.nv.info` section.
struct Attribute {
  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t bytes;  ///< Of what follows, in the sized format.
  std::uint32_t symbol;
  std::uint32_t value;
};

constexpr std::uint32_t fat_binary_magic = 0xba55ed50;
constexpr std::uint32_t linked_version = 2;
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint16_t elf_kind = 2;
constexpr std::uint64_t compressed_flags = 0xa000;
constexpr std::uint8_t sized_format = 4;
constexpr std::uint8_t register_count = 0x2f;

/// The `T` at `offset`. What lies past the end reads as zeros.
template <class T>
T read(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

std::string_view text_at(std::string_view bytes, std::size_t offset) {
  bytes.remove_prefix(std::min(offset, bytes.size()));
  return bytes.substr(0, bytes.find('\0'));
}

std::map<std::uint32_t, DeviceCode> read_entries(const char* start) {
  const auto header = read<Header>({start, sizeof(Header)}, 0);
  if (header.magic != fat_binary_magic) return {};

  std::map<std::uint32_t, DeviceCode> by_architecture;
  for (std::string_view rest(start + header.header_bytes, header.bytes); !rest.empty();) {
    const auto entry = read<Entry>(rest, 0);
    if (entry.header_bytes == 0 || entry.header_bytes + entry.bytes > rest.size()) break;
    const std::string_view payload = rest.substr(entry.header_bytes, entry.bytes);
    rest.remove_prefix(entry.header_bytes + entry.bytes);
    if ((entry.flags & compressed_flags) != 0) continue;
    DeviceCode& code = by_architecture[entry.architecture];
    code.architecture = entry.architecture;
    if (entry.kind == ptx_kind) code.ptx = text_at(payload, 0);
    if (entry.kind == elf_kind) code.machine_code = payload;
  }
  return by_architecture;
}

DeviceCode read_source_file(const char* start) {
  DeviceCode chosen;
  for (const auto& [architecture, code] : read_entries(start)) {
    if (!code.ptx.empty() && (chosen.ptx.empty() || architecture <= 90)) chosen = code;
  }
  return chosen;
}

}  // namespace

DeviceCode read_fat_binary(const void* wrapper) {
  const auto& [magic, version, start, linked_from] = *static_cast<const Wrapper*>(wrapper);
  if (version != linked_version) return read_source_file(start);

  // The device's linker makes only machine code. The PTX is still with each file.
  DeviceCode all;
  for (const char* const* file = linked_from; *file != nullptr; ++file) {
    const DeviceCode code = read_source_file(*file);
    all.architecture = std::max(all.architecture, code.architecture);
    all.ptx += code.ptx;
  }
  all.machine_code = read_entries(start)[all.architecture].machine_code;
  return all;
}

std::uint32_t registers_of(std::string_view machine_code, std::string_view kernel) {
  const auto elf = read<Elf64_Ehdr>(machine_code, 0);
  const auto section = [&](std::size_t index) {
    return read<Elf64_Shdr>(machine_code, elf.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto name_in = [&](std::size_t table, std::size_t offset) {
    return text_at(machine_code, section(table).sh_offset + offset);
  };
  for (std::size_t index = 0; index < elf.e_shnum; ++index) {
    const Elf64_Shdr info = section(index);
    if (name_in(elf.e_shstrndx, info.sh_name) != ".nv.info") continue;
    const Elf64_Shdr symbols = section(info.sh_link);
    for (std::size_t at = 0; at < info.sh_size;) {
      const auto attribute = read<Attribute>(machine_code, info.sh_offset + at);
      at += offsetof(Attribute, symbol) + (attribute.format == sized_format ? attribute.bytes : 0);
      if (attribute.name != register_count) continue;
      const auto symbol =
          read<Elf64_Sym>(machine_code, symbols.sh_offset + attribute.symbol * sizeof(Elf64_Sym));
      if (name_in(symbols.sh_link, symbol.st_name) == kernel) return attribute.value;
    }
  }
  return 0;
}

}  // namespace sim::runtime
