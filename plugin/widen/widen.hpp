// Turns a function for one lane into a function for all of them.
#pragma once

#include "widen/records.hpp"

namespace heddle::pass {

/// The last parameter of `scalar`, which returns nothing, is the lane's number.
class widener {
public:
  /// Prepares `scalar` for `lanes` lanes, after which it serves nothing else.
  widener(Function& scalar, unsigned lanes, target processor, optimiser optimise);

  /// What makes widening impossible.
  std::optional<obstacle> find_obstacle() const;
  /// What makes it wrong under CUDA's rules.
  std::optional<obstacle> find_split_collective() const;
  /// What makes it slower than a loop over the lanes.
  std::optional<obstacle> find_slowdown() const;
  /// How many gathers and scatters it would run, at a guess.
  double scattered_accesses() const;
  /// A new function of the same type, which ignores its last parameter.
  Function* widen();

private:
  Function& scalar_;
  unsigned lanes_;
  target target_;
  optimiser optimise_;
  shapes shapes_;
  records records_;
};

}  // namespace heddle::pass
