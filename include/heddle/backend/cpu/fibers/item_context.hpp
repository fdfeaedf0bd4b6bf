// What the fronts for other languages need of a running item, beyond what heddle's own kernels do.
#pragma once

#include <cstdint>

namespace heddle::detail::cpu {

struct item_group_state;

/// A pointer for each item, by which code that is not handed the item finds it. A kernel sets it before all else.
void set_item_context(void* context) noexcept;
[[gnu::pure]] void* item_context() noexcept;

/// Puts the running launch under CUDA's rules; its kernel calls this before all else. A barrier or collective then
/// goes ahead without the items that have returned, and a sub-group's also without those that wait for the whole group.
/// Their records are left out.
void use_cuda_rules() noexcept;

/// Lets every other item of the group run as far as it can. It is for a loop that waits for one of them.
void yield_item(item_group_state& group, std::uint32_t item);

}  // namespace heddle::detail::cpu
