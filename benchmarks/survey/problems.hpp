// Ten kernels with barriers or collectives, of the kinds that simulation codes have. They show what to expect of code
// that heddle was not tuned on, so none of them is ever respelt for speed.
#pragma once

#include <array>
#include <cstddef>

namespace bench::survey {

inline constexpr int real_count = 1 << 23, row_count = 1 << 18;

/// What every problem draws its input from.
struct input {
  const float* reals;  ///< `real_count` values in [0, 1)
  const int* offsets;  ///< where each of `row_count` rows of 4 to 63 entries starts, and where the last ends
  const int* columns;  ///< for each entry, a row near its own
};

struct problem {
  const char* name;
  std::size_t result_size;
  float tolerance;                      ///< as a share of the result's largest magnitude
  void (*solve)(input, float* zeroed);  ///< waits for its work
};

/// The program has heddle's, and the library that DPC++ builds from the same source has SYCL's.
extern "C" const std::array<problem, 10>* survey_problems();

}  // namespace bench::survey
