// Makes one optimised function of the library's item function and all that it calls.
#pragma once

#include "kernel/inline.hpp"
#include "markers.hpp"

namespace heddle::pass {

struct whole_kernel {
  /// Has the parameters of kernel/signature.hpp.
  Function* body;
  /// Whether an item that has returned counts as having arrived.
  bool has_cuda_rules;
  /// Why it is left alone.
  std::optional<obstacle> needs_fibers;
};

whole_kernel simplify_kernel(Function& item, const kernel_description& kernel, inliner& inliner, optimiser optimise);

}  // namespace heddle::pass
