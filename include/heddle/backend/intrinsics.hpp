// `detail::target` names the primitives that need no group: atomics, fences and printing. They belong to the
// processor that this compiler pass makes code for, whichever back end launched the kernel.
#pragma once

#include <heddle/core/registry.hpp>

#if defined(HEDDLE_DETAIL_DEVICE_PASS) || defined(HEDDLE_DETAIL_CHECKED)
#include HEDDLE_DETAIL_BACKEND(intrinsics)
namespace heddle::detail {
using target = registered::intrinsics;
}
#else
#include <heddle/backend/cpu/intrinsics.hpp>
namespace heddle::detail {
using target = cpu::intrinsics;
}
#endif
