// The driver, which implements `Device`: modules, memory as the host sees it, and the rules of a
// launch.
#include <algorithm>
#include <deque>

#include "sim/device.hpp"
#include "sim/driver/reruns.hpp"
#include "sim/instructions/linker.hpp"
#include "sim/machine/analysis.hpp"

namespace sim::machine {
namespace {

constexpr std::uint32_t max_multiprocessors = 1024;

void require(bool condition, ErrorCode code, std::string_view otherwise) {
  if (!condition) throw Error(code, std::string(otherwise));
}

bool fits(Dim3 size, Dim3 limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

struct Kernel {
  DecodedKernel decoded;
  KernelInfo info;
  Effort effort;
};

KernelInfo describe(const DecodedKernel& kernel, const ptx::Module& module) {
  KernelInfo info;
  for (const Slot& slot : kernel.parameters) info.parameter_sizes.push_back(slot.bytes);
  std::uint64_t shared_bytes = 0;
  for (const SharedVariable& variable : kernel.shared) shared_bytes += variable.bytes;
  shared_bytes -= kernel.shared[DecodedKernel::reserved_shared].bytes;
  require(shared_bytes <= limits::shared_bytes_per_block, ErrorCode::invalid_ptx,
          "the kernel declares more than 48 KiB of shared memory");
  info.static_shared_bytes = static_cast<std::uint32_t>(shared_bytes);
  info.local_bytes = kernel.routines.front().stack_bytes;
  const std::uint64_t stated = module.functions[kernel.routines.front().function].max_threads;
  if (stated != 0 && stated < info.max_threads)
    info.max_threads = static_cast<std::uint32_t>(stated);
  info.target = module.target;
  return info;
}

/// Lays the arguments out as the kernel's parameters, and fills the rows that hold them.
std::vector<std::byte> pass_arguments(DecodedKernel& kernel, std::span<const std::byte> arguments) {
  std::vector<std::byte> laid_out(kernel.parameter_bytes);
  for (const Slot& slot : kernel.parameters) {
    require(slot.bytes <= arguments.size(), ErrorCode::invalid_value, "too few bytes of arguments");
    std::copy_n(arguments.begin(), slot.bytes, laid_out.begin() + slot.offset);
    arguments = arguments.subspan(slot.bytes);
  }
  require(arguments.empty(), ErrorCode::invalid_value, "too many bytes of arguments");
  for (const ArgumentRow& argument : kernel.argument_rows) {
    const std::uint64_t bits = read_value(&laid_out[argument.offset], argument.type);
    if (argument.row.wide) {
      kernel.wide_constants[argument.row.row].fill(bits);
    } else {
      kernel.narrow_constants[argument.row.row].fill(static_cast<std::uint32_t>(bits));
    }
  }
  return laid_out;
}

std::vector<Region> unwritten_parts(const Segment& segment, Region region) {
  std::vector<Region> parts;
  const std::uint64_t offset = region.address - segment.base;
  if (segment.is_hosts) {
    for (std::uint64_t at = -region.address % 4; at + 4 <= region.bytes; at += 4) {
      if (segment.has_unwritten_word(offset + at)) append_regions(parts, region.address + at, 15);
    }
  } else if (!segment.written.all()) {
    for_each_word(offset, region.bytes, [&](std::uint64_t word, std::uint64_t bits) {
      append_regions(parts, segment.base + (word * bytes_per_word),
                     bits & ~segment.written.word(word));
    });
  }
  return parts;
}

class Driver final : public Device {
 public:
  Driver(const Options& options, std::function<void(const Progress&)> on_progress)
      : hardware_(options) {
    configure(options);
    hardware_.on_progress = std::move(on_progress);
  }

  Options options() const override { return hardware_.options; }

  void configure(const Options& options) override {
    require(options.multiprocessors - 1 < max_multiprocessors, ErrorCode::invalid_value,
            "the machine has 1 to 1024 multiprocessors");
    hardware_.options = options;
    memory().set_limit(options.memory_bytes);
  }

  ModuleId load(std::string_view ptx) override {
    LoadedModule module{ptx::read(ptx, memory().code_quota().left()), {}};
    try {
      for (const ptx::Variable& variable : module.syntax.variables) {
        const bool is_allocated =
            variable.space == Space::global || variable.space == Space::constant;
        module.addresses.push_back(is_allocated ? allocate_segment(variable.bytes, true).base : 0);
      }
    } catch (const Error&) {
      for (const Address address : module.addresses) {
        if (address != 0) memory().release(address);
      }
      throw;
    }
    initialise_variables(module);
    memory().code_quota().charge(module.syntax.footprint);
    modules_.push_back(std::move(module));
    return static_cast<ModuleId>(modules_.size() - 1);
  }

  KernelInfo kernel(ModuleId module, std::string_view name) override {
    const LoadedModule& loaded = module_at(module);
    const auto function = loaded.syntax.function_named.find(name);
    if (function == loaded.syntax.function_named.end() ||
        !loaded.syntax.functions[function->second].is_kernel) {
      throw Error(ErrorCode::symbol_not_found, "there is no kernel " + std::string(name));
    }
    const std::pair key(module, function->second);
    if (!kernel_ids_.contains(key)) {
      Kernel kernel;
      Linker linker(loaded, kernel.decoded, memory().code_quota().left());
      linker.link(function->second);
      kernel.info = describe(kernel.decoded, loaded.syntax);
      memory().code_quota().charge(linker.footprint());
      kernel_ids_[key] = kernel.info.id = static_cast<KernelId>(kernels_.size());
      kernels_.push_back(std::move(kernel));
    }
    return kernels_[kernel_ids_[key]].info;
  }

  Region variable(ModuleId module, std::string_view name) override {
    const LoadedModule& loaded = module_at(module);
    const std::uint32_t index = variable_index(loaded, name);
    return {loaded.addresses[index], loaded.syntax.variables[index].bytes};
  }

  Address allocate(std::uint64_t bytes) override {
    return allocate_segment(bytes, !hardware_.options.checks).base;
  }

  Address share(std::span<std::byte> host) override { return memory().share(host).base; }

  void move_variable(ModuleId module, std::string_view name, Address shared) override {
    const Region old = variable(module, name);
    copy(shared, old.address, old.bytes);
    LoadedModule& loaded = modules_[module];
    loaded.addresses[variable_index(loaded, name)] = shared;
    memory().find(shared)->name = memory().find(old.address)->name;
    relocate(loaded);
  }

  void release(Address address) override { memory().release(address); }

  Region find(Address address) override {
    const Segment* segment = memory().find(address);
    return segment == nullptr ? Region{} : Region{segment->base, segment->bytes};
  }

  std::vector<Region> unwritten(Region region) override {
    if (region.bytes == 0) return {};
    return unwritten_parts(holding(region.address, region.bytes), region);
  }

  void reset_variables() override {
    for (const LoadedModule& module : modules_) initialise_variables(module, true);
  }

  void write(Address to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    Segment& segment = holding(to, from.size());
    std::memmove(segment.at(to), from.data(), from.size());
    segment.written.mark(to - segment.base, from.size());
  }

  void read(std::span<std::byte> to, Address from) override {
    if (!to.empty()) std::memmove(to.data(), holding(from, to.size()).at(from), to.size());
  }

  void copy(Address to, Address from, std::uint64_t bytes) override {
    if (bytes == 0) return;
    Segment& target = holding(to, bytes);
    const Segment& source = holding(from, bytes);
    const std::vector<Region> gaps = unwritten_parts(source, {from, bytes});
    std::memmove(target.at(to), source.at(from), bytes);
    // What was unwritten stays so in the copy.
    std::uint64_t done = 0;
    for (const Region& gap : gaps) {
      target.written.mark(to + done - target.base, gap.address - from - done);
      done = gap.end() - from;
    }
    target.written.mark(to + done - target.base, bytes - done);
  }

  void fill(Address to, std::byte value, std::uint64_t bytes) override {
    if (bytes == 0) return;
    Segment& segment = holding(to, bytes);
    std::fill_n(segment.at(to), bytes, value);
    segment.written.mark(to - segment.base, bytes);
  }

  LaunchReport launch(const Launch& launch) override {
    require(launch.kernel < kernels_.size(), ErrorCode::invalid_value, "there is no such kernel");
    Kernel& kernel = kernels_[launch.kernel];
    const std::uint64_t block_slots = block_slots_for(launch, kernel.info);
    std::vector<std::byte> arguments = pass_arguments(kernel.decoded, launch.arguments);
    if (hardware_.logical_time > UINT32_MAX / 2) {
      hardware_.logical_time = 0;
      memory().forget_accesses();
    }
    ++hardware_.launches;
    set_latencies(kernel.decoded, hardware_.options.latencies);
    if (launch.cold_cache) {
      // Nothing that ran before may change this launch's figures, or those of the ones after it.
      memory().unmap_all();
      hardware_.cycles = 0;
      ++hardware_.cold_starts;
    }
    hardware_.hierarchy.start_launch(hardware_.options, launch.cold_cache,
                                     crowding(launch, kernel.info, block_slots));
    hardware_.store_times.start_launch(kernel.decoded.polls);
    LaunchReport report =
        run_and_rerun(hardware_, kernel.decoded, launch, {arguments, block_slots}, kernel.effort);
    hardware_.hierarchy.finish(report.timing);
    return report;
  }

 private:
  Memory& memory() { return hardware_.memory; }

  const LoadedModule& module_at(ModuleId module) const {
    require(module < modules_.size(), ErrorCode::invalid_value, "there is no such module");
    return modules_[module];
  }

  static std::uint32_t variable_index(const LoadedModule& module, std::string_view name) {
    const auto found = module.syntax.variable_named.find(name);
    if (found == module.syntax.variable_named.end() || module.addresses[found->second] == 0) {
      throw Error(ErrorCode::symbol_not_found, "there is no variable " + std::string(name));
    }
    return found->second;
  }

  Segment& allocate_segment(std::uint64_t bytes, bool counts_as_written) {
    try {
      Segment& segment = memory().allocate(bytes, counts_as_written);
      segment.host_can_see = true;
      return segment;
    } catch (const std::bad_alloc&) {
      throw Error(ErrorCode::memory_allocation,
                  "no room for " + std::to_string(bytes) + " more bytes in the simulator's " +
                      std::to_string(hardware_.options.memory_bytes >> 20) + " MiB");
    }
  }

  Segment& holding(Address address, std::uint64_t bytes) {
    Segment* segment = memory().find(address);
    require(segment != nullptr && segment->holds(address, bytes), ErrorCode::invalid_value,
            "the range does not lie inside one allocation");
    return *segment;
  }

  void initialise_variables(const LoadedModule& module, bool clears = false) {
    for (std::size_t index = 0; index < module.addresses.size(); ++index) {
      const ptx::Variable& variable = module.syntax.variables[index];
      Segment* segment = memory().find(module.addresses[index]);
      if (segment == nullptr || segment->is_hosts) continue;
      segment->name = variable.name;
      segment->space = variable.space;
      if (clears) fill(segment->base, {}, segment->bytes);
      write(segment->base, variable.initial);
    }
    relocate(module);
  }

  /// Fills in the addresses among the variables' first values.
  void relocate(const LoadedModule& module) {
    for (std::size_t index = 0; index < module.addresses.size(); ++index) {
      if (module.addresses[index] == 0) continue;
      for (const ptx::Relocation& relocation : module.syntax.variables[index].relocations) {
        const Address address = module.address_of(relocation.symbol) + relocation.offset;
        write(module.addresses[index] + relocation.at, std::as_bytes(std::span(&address, 1)));
      }
    }
  }

  /// How many of the launch's blocks can run at once. Throws if a GPU would refuse it.
  std::uint64_t block_slots_for(const Launch& launch, const KernelInfo& kernel) const {
    check_launch(launch, kernel);
    const auto threads = static_cast<std::uint32_t>(launch.block.count());
    const std::size_t shared =
        std::size_t{kernel.static_shared_bytes} + launch.dynamic_shared_bytes;
    std::uint32_t each = resident_blocks(threads, shared);
    if (launch.blocks_per_multiprocessor != 0)
      each = std::min(each, launch.blocks_per_multiprocessor);
    const std::uint64_t block_slots = std::uint64_t{each} * hardware_.options.multiprocessors;
    if (launch.cooperative && launch.grid.count() > block_slots) {
      throw Error(ErrorCode::cooperative_launch_too_large,
                  "only " + std::to_string(block_slots) + " such blocks can run at once");
    }
    return block_slots;
  }

  Crowding crowding(const Launch& launch, const KernelInfo& kernel,
                    std::uint64_t block_slots) const {
    const std::uint64_t multiprocessors = hardware_.options.multiprocessors;
    const std::uint64_t blocks =
        (std::min(block_slots, launch.grid.count()) + multiprocessors - 1) / multiprocessors;
    return {
        static_cast<std::uint32_t>(blocks * ((launch.block.count() + warp_size - 1) / warp_size)),
        carve_out(block_slots / multiprocessors *
            (kernel.static_shared_bytes + launch.dynamic_shared_bytes +
             limits::reserved_shared_bytes_per_block))};
  }

  Hardware hardware_;
  std::deque<LoadedModule> modules_;
  std::deque<Kernel> kernels_;
  std::map<std::pair<ModuleId, std::uint32_t>, KernelId> kernel_ids_;
};

}  // namespace
}  // namespace sim::machine

namespace sim {

void check_launch(const Launch& launch, const KernelInfo& kernel) {
  using machine::fits;
  using machine::require;
  require(launch.grid.count() != 0, ErrorCode::invalid_configuration,
          "the grid has no blocks. Round their number up, as in (n + threads - 1) / threads, and "
          "launch nothing if n is 0");
  require(fits(launch.grid, limits::grid), ErrorCode::invalid_configuration,
          "a grid has 1 to 2^31 - 1 blocks along x, and 1 to 65,535 along y and z");
  if (!fits(launch.block, limits::block) || launch.block.count() > limits::threads_per_block) {
    const bool looks_swapped = launch.grid.count() % 32 == 0 && launch.grid.count() <= 1024;
    throw Error(ErrorCode::invalid_configuration,
                "a block has 1 to 1,024 threads, and at most 64 along z, but this one has " +
                    std::to_string(launch.block.count()) +
                    (looks_swapped ? ". In <<<blocks, threads>>> the blocks come first" : ""));
  }
  const auto threads = static_cast<std::uint32_t>(launch.block.count());
  require(threads <= kernel.max_threads, ErrorCode::invalid_value,
          "the block has more threads than the kernel's __launch_bounds__ allow");
  const std::size_t shared = std::size_t{kernel.static_shared_bytes} + launch.dynamic_shared_bytes;
  require(shared <= limits::shared_bytes_per_block_opt_in, ErrorCode::invalid_value,
          "a block has at most 227 KiB of shared memory");
}

std::uint32_t carve_out(std::uint64_t shared_bytes) {
  for (const std::uint32_t kib : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (shared_bytes <= kib * 1024ULL) return kib * 1024;
  }
  return limits::shared_bytes_per_multiprocessor;
}

std::uint32_t resident_blocks(std::uint32_t threads, std::size_t shared_bytes) {
  if (threads - 1 >= limits::threads_per_block) return 0;
  if (shared_bytes > limits::shared_bytes_per_block_opt_in) return 0;
  using machine::warp_size;
  const std::uint32_t warps = (threads + warp_size - 1) / warp_size;
  const auto shared =
      static_cast<std::uint32_t>(shared_bytes) + limits::reserved_shared_bytes_per_block;
  return std::min({limits::blocks_per_multiprocessor,
                   limits::threads_per_multiprocessor / warp_size / warps,
                   limits::shared_bytes_per_multiprocessor / shared});
}

std::unique_ptr<Device> make_machine(const Options& options,
                                     std::function<void(const Progress&)> on_progress) {
  return std::make_unique<machine::Driver>(options, std::move(on_progress));
}

}  // namespace sim
