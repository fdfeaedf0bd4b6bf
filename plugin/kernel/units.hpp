// A unit is the items that run a region together: a vector of them, or one. This chooses how many, and makes the
// function that runs them.
#pragma once

#include "kernel/regions.hpp"
#include "kernel/signature.hpp"
#include "remarks.hpp"
#include "target.hpp"

namespace heddle::pass {

/// One version of a kernel's code.
struct version {
  kernel_description kernel;
  /// What the length of a row is a multiple of, if that is known only at run time.
  unsigned row_multiple;
  /// The function whose instruction set it takes.
  Function* host;
  bool has_cuda_rules;
};

/// Which items a unit's lanes take.
enum class lane_order {
  row,     ///< neighbours in one row
  column,  ///< the same place in consecutive rows
  linear,  ///< consecutive items of the whole group; `y` and `z` are unused
};

struct unit {
  /// Its parameter `counter()` counts units, and `nx` counts multiples of `row_multiple`.
  Function* function;
  unsigned lanes;
  lane_order order = lane_order::row;

  parameter counter() const { return order == lane_order::column ? parameter::y : parameter::x; }
};

/// What a version for whole vectors demands of a row's length.
unsigned row_multiple_for(const cut_kernel& cut, const kernel_description& kernel);

/// The fastest unit for `r`. There is none if its lanes need each other and cannot be widened, or if a flat kernel
/// would gain nothing. `notes` gets the reason for each step down.
std::optional<unit> make_unit(const region& r, const version& v, remarks& notes, optimiser optimise);

}  // namespace heddle::pass
