#include "sim/probes/race_screen.hpp"

#include <algorithm>
#include <bit>

namespace sim::machine {
namespace {

constexpr std::uint32_t many_warps = UINT32_MAX;

}  // namespace

RaceScreen::RaceScreen(const KernelHabits& kernel, std::uint32_t warps_per_block)
    : kept_per_warp_(std::bit_ceil(std::min<std::uint32_t>(kernel.accesses.size(), 64))),
      recent_(std::size_t{kept_per_warp_} * warps_per_block) {}

bool RaceScreen::suits(const KernelHabits& kernel) {
  return kernel.is_repeatable && std::ranges::all_of(kernel.accesses, [](const Access& access) {
           const bool is_update = access.kind == Access::atomic && !access.is_idle &&
                                  (access.scope == Scope::device || access.space == Space::shared);
           return !access.is_asynchronous && !access.spins &&
                  (access.scope == Scope::none || is_update);
         });
}

inline std::size_t RaceScreen::place_of(const WarpSync& warp, std::uint32_t access) const {
  const std::size_t index = (warp.first_thread - warp.block->first_thread) / warp_size;
  return (index * kept_per_warp_) + (access & (kept_per_warp_ - 1));
}

/// Whether each lane has touched its address before, and had it to itself.
bool RaceScreen::is_repeat(const WarpSync& warp, const Request& request,
                           std::uint32_t since) const {
  for (std::uint32_t back = 1; back <= kept_per_warp_; ++back) {
    const Recent& recent = recent_[place_of(warp, request.access->id - back)];
    if (recent.segment != request.segment || recent.warp != warp.first_thread ||
        recent.time < since)
      continue;
    const Shape& shape = *recent.shape;
    if (shape.serial != recent.serial || (request.lanes & ~shape.lanes) != 0 ||
        shape.bytes < request.bytes)
      continue;
    if (&shape == request.shape && recent.start == request.start) return true;
    const std::int32_t shift = shape.distances[first_lane(request.lanes)];
    if (recent.start + shift != request.start) continue;
    Lanes moved = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const std::uint32_t before = static_cast<std::uint32_t>(shape.distances[lane]) - shift;
      moved |= before != static_cast<std::uint32_t>(request.shape->distances[lane])
                   ? lane_bits[lane]
                   : 0;
    }
    if ((moved & request.lanes) == 0) return true;
  }
  return false;
}

/// Returns whether several threads may now have read the bytes.
inline bool RaceScreen::judge(const Met& met, const WarpSync& warp, const Request& request,
                              std::uint32_t since, std::uint32_t now) {
  const Access::Kind kind = request.access->kind;
  const bool has_duplicates = request.shape->has_duplicates;
  if (kind == Access::atomic) {
    is_in_doubt_ |= static_cast<bool>(met.read | met.written);
    return false;
  }
  const bool must_be_own =
      static_cast<bool>(kind == Access::store ? met.read | met.written : met.written);
  if (met.updated || (kind == Access::store && (has_duplicates || met.reread)) ||
      (must_be_own && !is_repeat(warp, request, since))) {
    is_in_doubt_ = true;
  }
  if (!has_duplicates) {
    recent_[place_of(warp, request.access->id)] = {request.segment,       request.shape,
                                                   request.shape->serial, request.start,
                                                   warp.first_thread,     now};
  }
  return kind == Access::load && !must_be_own && (has_duplicates || met.read);
}

bool RaceScreen::check_global(const WarpSync& warp, const Request& request, std::uint32_t now) {
  const auto meet = [&](std::size_t use) {
    const Touched& touched = request.segment->touched[use];
    LineBits met{};
    if (touched.used.empty()) return met;
    for (const LinePart& part : request.shape->parts())
      met |= touched.lines[request.line(part)] & part.bits;
    return met;
  };
  const Access::Kind kind = request.access->kind;
  const Met met = {meet(Footprint::read),
                   kind == Access::store ? meet(Segment::reread) : LineBits{},
                   meet(Footprint::written),
                   kind != Access::atomic ? meet(Footprint::written_atomically) : LineBits{}};
  return judge(met, warp, request, warp.block->started, now);
}

void RaceScreen::check_shared(const WarpSync& warp, const Request& request, std::uint32_t now) {
  const std::uint32_t barrier = std::max(warp.block->started, warp.block->barrier);
  SharedLine* const lines = request.segment->shared_lines.data() + (request.start / line_bytes);
  Met met;
  for (const LinePart& part : request.shape->parts()) {
    SharedLine& line = lines[part.line];
    if (line.time < barrier) {
      line = {{}, {}, {}, {}, now, warp.first_thread, false};
    } else if (line.warp != warp.first_thread) {
      is_in_doubt_ |= line.has_history;
      line.warp = many_warps;
    } else if (line.time < warp.last_syncwarp) {
      line = {{}, {}, {}, {}, now, warp.first_thread, true};
    }
    met.read |= line.read & part.bits;
    met.reread |= line.reread & part.bits;
    met.written |= line.written & part.bits;
    met.updated |= line.updated & part.bits;
  }
  const bool rereads = judge(met, warp, request, std::max(barrier, warp.last_syncwarp), now);
  const Access::Kind kind = request.access->kind;
  for (const LinePart& part : request.shape->parts()) {
    SharedLine& line = lines[part.line];
    if (rereads) line.reread |= part.bits;
    (kind == Access::load    ? line.read
     : kind == Access::store ? line.written
                             : line.updated) |= part.bits;
  }
}

}  // namespace sim::machine
