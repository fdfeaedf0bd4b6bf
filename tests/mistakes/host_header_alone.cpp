// A mistake that the other cases' prelude would hide.
#include <heddle/host.hpp>

void launch_without_its_header(heddle::queue& q, heddle::view<float> x) {
  q.parallel_for(x.size(), HEDDLE_LAMBDA((auto i) { x[i] = 0; }));
}
