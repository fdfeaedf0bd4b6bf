// __half and __nv_bfloat16 are heddle's half and bfloat16. Host files that are not CUDA find these in the runtime.
#include <heddle_cuda/primitives.h>

#include <heddle/numeric/half.hpp>

namespace heddle::detail::cuda_front {

template <float16_format Format>
using float16_type = std::conditional_t<Format == float16_format::half, half, bfloat16>;

template <float16_format Format, class T>
HEDDLE_FN unsigned short to_float16(T value) {
  return __builtin_bit_cast(unsigned short, float16_type<Format>{value});
}

template <float16_format Format>
HEDDLE_FN float from_float16(unsigned short bits) {
  return __builtin_bit_cast(float16_type<Format>, bits);
}

template unsigned short to_float16<float16_format::half>(float);
template unsigned short to_float16<float16_format::half>(double);
template unsigned short to_float16<float16_format::bfloat16>(float);
template unsigned short to_float16<float16_format::bfloat16>(double);
template float from_float16<float16_format::half>(unsigned short);
template float from_float16<float16_format::bfloat16>(unsigned short);

}  // namespace heddle::detail::cuda_front
