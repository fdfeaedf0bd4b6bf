// What `matmul` takes, and the checks that come before it is queued.
#pragma once

#include <heddle/host/queue.hpp>

namespace heddle::detail::matrix {

/// A buffer or view of two dimensions.
template <class M>
concept operand = buffer_or_view<M> && (std::remove_cvref_t<M>::dimensions == 2);

/// Throws if `q` cannot use one of them, if their shapes do not fit, or if `c` shares an element with a factor.
void check_product(const queue& q, const region& a, const region& b, const region& c);

}  // namespace heddle::detail::matrix
