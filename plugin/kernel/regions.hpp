// Cuts a kernel at its barriers. Each region runs one item from the start, or from a barrier, to the next barrier that
// it comes to, and gives that barrier's number.
//
//     A; while (c) { barrier(); B; } C;      region 0:  A; if (c) return 1; C; return 0;
//                                            region 1:  B; if (c) return 1; C; return 0;
#pragma once

#include "kernel/simplify.hpp"

namespace heddle::pass {

struct region {
  Function* body;
  /// The barriers that it may end at, and 0 if the item may return.
  SmallVector<unsigned> exits;
  /// Items may end at different ones, so each notes its own in `item_states`.
  bool is_tracked = false;
  /// Only the items that `item_states` names run it.
  bool is_masked = false;
  /// No item but the first does anything in it.
  bool is_for_leader = false;
  /// Only the items under some linear id do, and the region leaves that in `saved_after`.
  bool is_bounded = false;
  bool has_lane_collectives = false;
};

struct cut_kernel {
  /// Region `n` follows barrier `n`.
  SmallVector<region> regions;
  SmallVector<Constant*> barrier_names;
  std::uint64_t frame_bytes = 0, saved_bytes = 0;
  bool has_cuda_rules = false;
  std::optional<obstacle> needs_fibers;
};

/// Consumes the body of `kernel`.
cut_kernel cut_at_barriers(const whole_kernel& kernel, const kernel_description& description, optimiser optimise);

}  // namespace heddle::pass
