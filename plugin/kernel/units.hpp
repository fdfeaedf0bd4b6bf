// A unit is the items that run a region together: a vector of them, or one. This chooses how many, and makes the
// function that runs them.
#pragma once

#include "kernel/regions.hpp"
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

struct unit {
  /// Its parameter `x` counts units, and `nx` counts multiples of `row_multiple`.
  Function* function;
  unsigned lanes;
  /// Whether it lies in one row. Otherwise it is consecutive items of the whole group, and `y` and `z` are unused.
  bool in_row;
  /// Whether its lanes take the same place in consecutive rows instead. Then `y` counts units, and `x` items.
  bool in_column = false;
};

/// What a version for whole vectors demands of a row's length.
unsigned row_multiple_for(const cut_kernel& cut, const kernel_description& kernel);

/// The fastest unit for `r`. There is none if its lanes need each other and cannot be widened, or if a flat kernel
/// would gain nothing. `notes` gets the reason for each step down.
std::optional<unit> make_unit(const region& r, const version& v, remarks& notes, optimiser optimise);

}  // namespace heddle::pass
