#include "sim/machine/paths.hpp"

#include <algorithm>
#include <new>

namespace sim::machine {

void Paths::start(std::uint32_t pc, Lanes lanes, Frame* frame) {
  paths_[0] = {pc, lanes, frame};
  count_ = 1;
  joins_.assign(1, {nowhere, nullptr, all_lanes});
  unused_joins_.clear();
}

Lanes Paths::lanes_in(Path::State state) const {
  Lanes lanes = 0;
  for (const Path& path : all()) lanes |= path.state == state ? path.lanes : 0;
  return lanes;
}

Path& Paths::holding(int lane) {
  return *std::find_if(paths_.begin(), paths_.end(),
                       [&](const Path& path) { return has_lane(path.lanes, lane); });
}

void Paths::rotate() {
  if (count_ > 1) std::rotate(all().begin(), all().end() - 1, all().end());
}

Path& Paths::split(Path& path, Lanes lanes) {
  if (lanes == path.lanes) return path;
  Path& part = paths_[count_++] = path;
  part.lanes = lanes;
  path.lanes &= ~lanes;
  return part;
}

void Paths::head_for(Path& path, std::uint32_t pc) {
  // Lanes that leave a loop one by one all head for the same join.
  for (auto join = path.join; joins_[join].frame == path.frame; join = joins_[join].outer) {
    if (joins_[join].pc == pc) return;
  }
  const Join join{pc, path.frame, path.lanes, path.join};
  if (unused_joins_.empty()) {
    constexpr std::size_t max_joins = 1 << 14;
    if (joins_.size() == max_joins) throw std::bad_alloc();
    path.join = static_cast<std::uint32_t>(joins_.size());
    joins_.push_back(join);
  } else {
    path.join = unused_joins_.back();
    unused_joins_.pop_back();
    joins_[path.join] = join;
  }
}

void Paths::park(Path& path) {
  path.state = Path::parked;
  for (Path& earlier : all()) {
    if (&earlier == &path || earlier.state != Path::parked || earlier.join != path.join) continue;
    earlier.lanes |= path.lanes;
    erase(path);
    break;
  }
  resume_complete_joins();
}

void Paths::resume_complete_joins() {
  for (Path& path : all()) {
    if (path.state != Path::parked || path.lanes != joins_[path.join].lanes) continue;
    leave_join(path);
    path.state = Path::ready;
  }
}

Lanes Paths::release_parked() {
  // One path at a time, and the latest first: that is enough more often than not.
  for (auto path = all().rbegin(); path != all().rend(); ++path) {
    if (path->state != Path::parked) continue;
    leave_join(*path);
    path->state = Path::ready;
    return path->lanes;
  }
  return 0;
}

void Paths::merge_ready() {
  for (std::size_t index = count_; index-- > 1;) {
    Path& path = paths_[index];
    for (Path& twin : all().first(index)) {
      if (path.state != Path::ready || twin.state != Path::ready || twin.pc != path.pc ||
          twin.frame != path.frame) {
        continue;
      }
      // Together they head for the innermost join that was waiting for both.
      while ((joins_[path.join].lanes & twin.lanes) == 0) leave_join(path);
      while (twin.join != path.join) leave_join(twin);
      twin.lanes |= path.lanes;
      erase(path);
      resume_complete_joins();
      break;
    }
  }
}

void Paths::leave_frame(Path& path) {
  while (joins_[path.join].frame == path.frame) leave_join(path);
  resume_complete_joins();
}

void Paths::remove(Path& path) {
  while (path.join != 0) leave_join(path);
  erase(path);
  resume_complete_joins();
}

void Paths::leave_join(Path& path) {
  Join& join = joins_[path.join];
  join.lanes &= ~path.lanes;
  if (join.lanes == 0) unused_joins_.push_back(path.join);
  path.join = join.outer;
}

void Paths::erase(Path& path) {
  std::copy(&path + 1, paths_.data() + count_, &path);
  --count_;
}

}  // namespace sim::machine
