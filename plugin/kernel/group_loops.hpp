// The function that runs a whole group: a loop over the units for each region, and the way from each to the next.
//
//     region_0:  for (z) for (y) for (x) unit_0(x, y, z);   goto the region that saved_after names;
//     region_1:  for (z) for (y) for (x) unit_1(x, y, z);   goto the region that heddle_next_region gives;
#pragma once

#include "kernel/units.hpp"

namespace heddle::pass {

/// Takes the arguments of `heddle_run_group` from `launch` on. `units` are those of the regions, and are consumed.
Function* make_group_function(Function& item, const cut_kernel& cut, ArrayRef<unit> units, const version& v);

}  // namespace heddle::pass
