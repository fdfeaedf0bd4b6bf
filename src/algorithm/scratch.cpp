#include "host/scratch.hpp"

#include <heddle/algorithm/scratch.hpp>

namespace heddle::detail::algorithm {

memory_block take_scratch(const queue& q, std::size_t bytes) {
  return bytes != 0 ? detail::take_scratch(*access::impl(q), bytes) : memory_block{};
}

void return_scratch(const queue& q, const memory_block& block) noexcept {
  if (block.data != nullptr) detail::return_scratch(*access::impl(q), block);
}

}  // namespace heddle::detail::algorithm
