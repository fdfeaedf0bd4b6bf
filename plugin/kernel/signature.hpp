// The parameters of the functions that a kernel goes through: the whole item, its regions between barriers, and those
// for one vector of items. One list for all lets each call the last.
#pragma once

#include "markers.hpp"

namespace heddle::pass {

enum class parameter : unsigned {
  // Those of the library's item function.
  launch,
  group,
  local,
  fibers,
  nx,
  ny,
  nz,
  x,
  y,
  z,
  linear,
  /// What the items keep across barriers, and the collectives' scratch.
  frame,
  /// Values that are the same in all items, as the last region left them and as this one leaves them. They start with
  /// a `region_outcome`.
  saved_before,
  saved_after,
  states,
  /// The region to run, or the lane.
  selector,
};

struct region_outcome {
  std::uint32_t barrier;  ///< that the region ended at
  std::uint32_t bound;    ///< of the linear ids that have work in it
};

inline Argument* get(Function& f, parameter which) { return f.getArg(static_cast<unsigned>(which)); }

/// The arguments of a call of such a function.
class arguments {
public:
  /// Passes on the parameters of `caller`.
  explicit arguments(Function& caller) {
    for (Argument& own : caller.args()) values_.push_back(&own);
  }

  Value*& operator[](parameter which) { return values_[static_cast<unsigned>(which)]; }
  /// The call has no attributes and passes as many as `callee` takes.
  CallInst* call(IRBuilderBase& builder, Function& callee) const {
    return builder.CreateCall(&callee, ArrayRef<Value*>{values_}.take_front(callee.arg_size()));
  }

private:
  SmallVector<Value*, 16> values_;
};

/// A function with those parameters and an empty entry block. It is compiled as `model` is, but always optimised.
Function* new_function(Function& model, Type* result, const Twine& name);

/// Tells LLVM the least and the greatest value of an id or an extent.
void limit(Function& f, parameter number, unsigned least, unsigned most);

/// Tells LLVM what holds for the parameters of `f` while an item runs. `item` is the library's function.
void describe_parameters(Function& f, const Function& item, const kernel_description& kernel);

/// The parameters in which the items of a group differ.
SmallVector<const Argument*> ids_of(Function& f);

/// Whether `i` reads the launch or the group, which never change.
bool is_invariant_load(const Instruction& i);

}  // namespace heddle::pass
