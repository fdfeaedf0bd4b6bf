// The collectives of back ends whose items are hardware lanes. docs/porting.md lists the primitives that they need.
#pragma once

#include <heddle/collective/per_item.hpp>
#include <heddle/collective/simt/copy.hpp>
#include <heddle/collective/simt/joint.hpp>
#include <heddle/collective/simt/root.hpp>

namespace heddle::detail {

struct simt_collectives : simt_exchange, simt_reduce_scan, simt_sort, simt_joint, simt_copy, simt_root, per_item_loops {
  using per_item_loops::run;
  using simt_copy::run;
  using simt_exchange::run;
  using simt_joint::run;
  using simt_reduce_scan::run;
  using simt_root::run;
  using simt_sort::run;
};

}  // namespace heddle::detail
