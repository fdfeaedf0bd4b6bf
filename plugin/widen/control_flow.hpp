// Branches on which lanes disagree become masks. The arms run one after the other, in the order of the schedule, and an
// arm that no lane takes is skipped.
//
//     if (c) x = f(); else x = g();      m = running & c;   if (m != 0) x = f(), under m
//                                        n = running & ~c;  if (n != 0) x = blend(n, g() under n, x)
#pragma once

#include "widen/records.hpp"

namespace heddle::pass {

/// Emits the whole function that `wide` has the shapes of. Masks and phis are left in variables, for mem2reg.
void widen_control_flow(lanes& wide, const records& sets);

}  // namespace heddle::pass
