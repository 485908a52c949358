#pragma once

#include <string>

#include "sim/explain/profile.hpp"

namespace sim {

/// Draws one warp: its 32 lanes against time, with who works, who idles and on which line.
/// Of the warps that `Options::trace` recorded, it takes the one that idles most.
/// The text is at most 100 columns wide. It is empty if no warp was recorded.
std::string lane_map_text(const KernelProfile& kernel);

/// The same as a picture, which reads on light and on dark pages, and without colour.
/// An empty `title` stands for the kernel's name.
std::string lane_map_svg(const KernelProfile& kernel, const std::string& title = {});

}  // namespace sim
