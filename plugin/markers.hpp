// Finds the calls through which the library speaks to the plug-in.
#pragma once

#include <heddle/backend/cpu/widened/markers.hpp>

#include "ir.hpp"

namespace heddle::pass {

using detail::cpu::item_states;
using detail::cpu::kernel_description;
using detail::cpu::row_lengths;

/// heddle/backend/cpu/widened/markers.hpp has their meanings.
enum class marker {
  none,
  row_multiple,
  run_group,
  is_widened,
  has_cuda_rules,
  group_barrier,
  group_scratch,
  arrive,
  ballot,
  shuffle,
  item_states,
  one_lane_at_a_time,
  // The source fronts call these, which are real functions on fibers.
  set_item_context,
  item_context,
  use_cuda_rules,
};

/// The marker that `value` calls, or is.
marker marker_of(const Value& value);

SmallVector<CallBase*> calls_of(marker which, Function& f);
SmallVector<CallBase*> calls_of(marker which, Module& m);

/// Whether `i` needs the other lanes of its sub-group beside it.
bool is_lane_collective(const Instruction& i);

/// Tells LLVM what it may do to the markers' calls while a kernel is simplified.
void describe_markers(Module& m);

/// Removes the markers from all code that the plug-in did not make, which runs on fibers.
void remove_markers(Module& m);

/// The constant that `pointer` points to.
kernel_description read_description(Value& pointer);

}  // namespace heddle::pass
