// Loads and stores of several neighbouring fields in each lane. They are made together, and transposed in registers.
//
//     %x = load float, ptr %p        side by side:  %xy = load <8 x float>, ptr %p
//     %y = load float, ptr %p+4      scattered:     %xy = the <2 x float> at each lane's %p, joined
//                                    %x = shufflevector %xy, <0, 2, 4, 6>;  %y = the odd ones
#pragma once

#include "analysis/neighbours.hpp"
#include "widen/lanes.hpp"

namespace heddle::pass {

/// The bytes that one lane moves at once, if the lanes' records are scattered.
constexpr std::int64_t scattered_record_bytes = 16;

/// The sets of accesses in a function that are cheaper together.
class records {
public:
  records(Function& f, const shapes& shapes, const target& processor);

  /// Null if `access` is in none.
  const neighbours* of(const Instruction& access) const { return set_of_.lookup(&access); }

  /// Emits the whole set at its anchor, and records the values. Its other members emit nothing.
  void widen(lanes& wide, Instruction& access) const;

private:
  std::vector<neighbours> sets_;
  DenseMap<const Instruction*, const neighbours*> set_of_;
  unsigned scattered_loads_ = 0;
};

}  // namespace heddle::pass
