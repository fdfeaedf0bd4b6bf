// sycl_ext_oneapi_dot_accumulate: the dot product of four bytes, plus a number.
#pragma once

#include <sycl/numeric/vec.hpp>

#define SYCL_EXT_ONEAPI_DOT_ACCUMULATE 1

namespace sycl::ext::oneapi {

template <std::integral A, std::integral B>
  requires(sizeof(A) == 1 && sizeof(B) == 1)
inline std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t sum) {
  return sum + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// The bytes of a signed word are signed.
template <std::integral A, std::integral B>
  requires(sizeof(A) == 4 && sizeof(B) == 4)
inline std::int32_t dot_acc(A a, B b, std::int32_t sum) {
  const auto bytes = []<class Word>(Word word) {
    return std::bit_cast<vec<std::conditional_t<std::is_signed_v<Word>, std::int8_t, std::uint8_t>, 4>>(word);
  };
  return dot_acc(bytes(a), bytes(b), sum);
}

}  // namespace sycl::ext::oneapi
