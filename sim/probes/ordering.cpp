#include "sim/probes/ordering.hpp"

#include <algorithm>

namespace sim::machine {

Ordering::Ordering(std::uint32_t& clock, Meter& meter, std::uint64_t blocks,
                   std::uint32_t warps_per_block)
    : clock_(clock),
      meter_(meter),
      warps_per_block_(warps_per_block),
      numbered_blocks_(std::min<std::uint64_t>(blocks, UINT32_MAX / warp_size / warps_per_block)) {
  start_ = tick();
}

// Should a launch use the clock up, every stamp counts as old from then on.
std::uint32_t Ordering::tick() {
  if (clock_ < UINT32_MAX - 1) return ++clock_;
  start_ = UINT32_MAX;
  return clock_;
}

void Ordering::start_block(BlockOrdering& block, std::uint64_t index) {
  const std::uint32_t threads = warps_per_block_ * warp_size;
  block = {index, static_cast<std::uint32_t>(index % numbered_blocks_) * threads, threads, tick()};
}

void Ordering::sync_lanes(WarpOrdering& warp, Lanes lanes, bool whole_warp) {
  const std::uint32_t time = tick();
  if (whole_warp) {
    warp.synced = time;
    return;
  }
  warp.pairs.resize(warp_size);
  NarrowRow merged{};
  for (const int lane : Each(lanes)) {
    for (int other = 0; other < warp_size; ++other) {
      merged[other] = std::max(merged[other], warp.pairs[lane][other]);
    }
  }
  for (const int lane : Each(lanes)) merged[lane] = time;
  for (const int lane : Each(lanes)) warp.pairs[lane] = merged;
}

void Ordering::sync_block(BlockOrdering& block, std::span<WarpOrdering* const> warps) {
  block.barrier = tick();
  WarpOrdering& all = *warps.front();
  for (std::size_t index = 1; index < warps.size(); ++index) {
    // Most warps have learnt nothing since the last barrier, and so are like their neighbours.
    const WarpOrdering& warp = *warps[index];
    const WarpOrdering& before = *warps[index - 1];
    if (warp.known != before.known) all.known.learn(warp.known);
    if (warp.heard != before.heard) all.heard.learn(warp.heard);
    if (warp.fenced != before.fenced) all.fenced.learn(warp.fenced);
  }
  for (WarpOrdering* warp : warps.subspan(1)) {
    warp->known = all.known;
    warp->heard = all.heard;
    warp->fenced = all.fenced;
  }
}

// All that comes before these lanes now.
Knowledge Ordering::snapshot(const WarpOrdering& warp, Lanes lanes) {
  const BlockOrdering& block = *warp.block;
  Row<Past> pasts;
  pasts.fill({block.barrier});
  Past& own = pasts[(warp.first_thread - block.first_thread) / warp_size];
  own = {std::max(block.barrier, warp.synced), tick(), lanes};
  for (const int lane : Each(warp.pairs.empty() ? 0 : lanes)) {
    for (int other = 0; other < warp_size; ++other) {
      if (warp.pairs[lane][other] > own.all_until) own.some |= lane_bit(other);
    }
  }
  if (own.some == all_lanes) own = {own.some_until};

  Knowledge knowledge = warp.known;
  knowledge.learn(Knowledge::of(meter_, numbered_blocks_ * warps_per_block_,
                                block.first_thread / warp_size,
                                std::span(pasts).first(warps_per_block_)));
  return knowledge;
}

void Ordering::arrive(WarpOrdering& warp, Lanes lanes, Knowledge& shared) {
  shared.learn(snapshot(warp, lanes));
}

void Ordering::fence(WarpOrdering& warp, Lanes lanes, Scope scope) {
  warp.known.learn(warp.heard.near);
  if (scope == Scope::device) warp.known.learn(warp.heard.far);
  const Knowledge before = snapshot(warp, lanes);
  warp.fenced.near.learn(before);
  if (scope == Scope::device) warp.fenced.far = warp.fenced.near;
}

void Ordering::receive(WarpOrdering& warp, const Request& request) {
  if (flags_.empty()) return;
  const Access& access = *request.access;
  for (const int lane : Each(request.representatives())) {
    const auto found = flags_.find(request.identity(lane));
    if (found == flags_.end()) continue;
    const Flag& flag = found->second;
    if (flag.writer - warp.block->first_thread < warp.block->threads) {
      (access.acquires ? warp.known : warp.heard.near).learn(flag.message.near);
    }
    const bool acquires_far = access.acquires && access.scope == Scope::device;
    (acquires_far ? warp.known : warp.heard.far).learn(flag.message.far);
  }
}

void Ordering::send(WarpOrdering& warp, const Request& request) {
  const Access& access = *request.access;
  Message message = warp.fenced;
  if (access.releases) {
    message.near.learn(snapshot(warp, request.lanes));
    if (access.scope == Scope::device) message.far = message.near;
  }
  const bool says_nothing = message.near.empty();
  if (says_nothing && flags_.empty()) return;

  for (const int lane : Each(request.representatives())) {
    const Address address = request.identity(lane);
    if (says_nothing && !flags_.contains(address)) continue;
    const auto [entry, is_new] = flags_.try_emplace(address);
    Flag& flag = entry->second;
    if (is_new) flag.charge = Charge(meter_, 2 * sizeof(Flag));
    // An atomic continues a release sequence, and so does its own writer. Another store ends it.
    if (access.kind != Access::atomic && flag.writer != warp.first_thread) flag.message = {};
    if (flag.writer - warp.block->first_thread >= warp.block->threads) flag.message.near = {};
    flag.message.learn(message);
    flag.writer = warp.first_thread;
  }
}

}  // namespace sim::machine
