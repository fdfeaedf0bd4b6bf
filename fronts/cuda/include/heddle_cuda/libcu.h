// The few names of libcu++ that programs use with CUB and with atomics. Using-directives bring them into `cuda` and
// `cuda::std`, so that NVIDIA's own come first in a file that has both.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <limits>

namespace heddle::detail::cuda_front {

namespace libcu {
#define HEDDLE_CUDA_BOUND(name, result)                                        \
  template <class = void>                                                      \
  struct name {                                                                \
    template <class A, class B>                                                \
    HEDDLE_CUDA_BOTH constexpr auto operator()(const A& a, const B& b) const { \
      return result;                                                           \
    }                                                                          \
  };
HEDDLE_CUDA_BOUND(minimum, b < a ? b : a)
HEDDLE_CUDA_BOUND(maximum, a < b ? b : a)
#undef HEDDLE_CUDA_BOUND
}  // namespace libcu

namespace libcu_std {
using std::plus, std::minus, std::multiplies, std::bit_and, std::bit_or, std::bit_xor, std::equal_to, std::not_equal_to,
    std::less, std::greater, std::numeric_limits;
}

}  // namespace heddle::detail::cuda_front

namespace cuda {
using namespace __heddle::libcu;
namespace std {
using namespace __heddle::libcu_std;
}
}  // namespace cuda
