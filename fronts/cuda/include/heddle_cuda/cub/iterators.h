// CUB's iterators that compute their values.
#pragma once

#include <heddle_cuda/cub/basics.h>

namespace cub {
namespace detail {

/// Gives `Self::at(position)`.
template <class Self, class T>
class computed_iterator {
public:
  using value_type = T;
  using reference = T;
  using pointer = T*;
  using difference_type = ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  HEDDLE_CUDA_BOTH T operator[](ptrdiff_t i) const { return static_cast<const Self&>(*this).at(position_ + i); }
  HEDDLE_CUDA_BOTH T operator*() const { return (*this)[0]; }
  HEDDLE_CUDA_BOTH Self& operator+=(ptrdiff_t n) { return position_ += n, static_cast<Self&>(*this); }
  HEDDLE_CUDA_BOTH Self& operator++() { return *this += 1; }
  HEDDLE_CUDA_BOTH Self operator+(ptrdiff_t n) const { return Self(static_cast<const Self&>(*this)) += n; }

private:
  ptrdiff_t position_ = 0;
};

}  // namespace detail

template <class T>
struct CountingInputIterator : detail::computed_iterator<CountingInputIterator<T>, T> {
  HEDDLE_CUDA_BOTH CountingInputIterator(T first) : first{first} {}
  HEDDLE_CUDA_BOTH T at(ptrdiff_t i) const { return first + static_cast<T>(i); }

  T first;
};

template <class T>
struct ConstantInputIterator : detail::computed_iterator<ConstantInputIterator<T>, T> {
  HEDDLE_CUDA_BOTH ConstantInputIterator(T value) : value{value} {}
  HEDDLE_CUDA_BOTH T at(ptrdiff_t) const { return value; }

  T value;
};

template <class T, class F, class In>
struct TransformInputIterator : detail::computed_iterator<TransformInputIterator<T, F, In>, T> {
  HEDDLE_CUDA_BOTH TransformInputIterator(In in, F f) : in{in}, f{f} {}
  HEDDLE_CUDA_BOTH T at(ptrdiff_t i) const { return f(in[i]); }

  In in;
  F f;
};

}  // namespace cub
