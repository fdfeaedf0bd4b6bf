// CUB's radix sort is heddle's. The runtime library holds it, and the checked build's bitcode a version of its own.
#include <heddle_cuda/primitives.h>

#include <heddle/algorithm.hpp>

#include "runtime/streams.hpp"

namespace heddle::detail::cuda_front {

template <class Key, class Value>
cudaError_t sort_by_key(Key* keys, Value* values, std::size_t count, cudaStream_t stream) {
  return call(
      [&] { submit(stream, [=](const queue& q) { heddle::sort_by_key(q, view{keys, count}, view{values, count}); }); });
}

template cudaError_t sort_by_key(std::uint16_t*, std::uint32_t*, std::size_t, cudaStream_t);
template cudaError_t sort_by_key(std::uint16_t*, std::uint64_t*, std::size_t, cudaStream_t);
template cudaError_t sort_by_key(std::uint32_t*, std::uint32_t*, std::size_t, cudaStream_t);
template cudaError_t sort_by_key(std::uint32_t*, std::uint64_t*, std::size_t, cudaStream_t);
template cudaError_t sort_by_key(std::uint64_t*, std::uint32_t*, std::size_t, cudaStream_t);
template cudaError_t sort_by_key(std::uint64_t*, std::uint64_t*, std::size_t, cudaStream_t);

}  // namespace heddle::detail::cuda_front
