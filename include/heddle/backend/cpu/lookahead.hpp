// Prefetching for kernels on volumes.
//
// A group's block is more short rows than a processor's own prefetcher follows. But a row of groups covers one band of
// whole rows in each of a few planes. So each group fetches its share of the next bands, in the order of memory.
#pragma once

#include <cstdint>
#include <heddle/core/view.hpp>

namespace heddle::detail::cpu {

class lookahead {
public:
  /// Follows a large view that has the shape of the grid, or that and a halo of at most a group on each side.
  template <class T>
    requires requires { sizeof(T); }
  void consider(const view<T, 3>& v, const range<3>& groups, const range<3>& size) {
    follow({reinterpret_cast<std::uintptr_t>(v.data()), v.extents(), range<3>{v.stride(0), v.stride(1), 1} * sizeof(T)},
           groups, size);
  }
  void consider(const auto&...) {}

  HEDDLE_DETAIL_FN void prefetch(const id<3>& group) const {
    if (count_ != 0) prefetch(group[0], group[1], group[2]);
  }

private:
  struct volume {
    std::uintptr_t address;
    range<3> extents, byte_strides;
  };

  struct bands {
    std::uintptr_t first;  ///< the first group's share of the first plane
    std::size_t planes, plane_bytes;
    std::size_t step[3];  ///< the bytes from one group's share to the next's
  };

  void follow(const volume& v, const range<3>& groups, const range<3>& size);
  void prefetch(std::size_t z, std::size_t y, std::size_t x) const;

  std::size_t count_ = 0;
  bands followed_[4]{};
};

}  // namespace heddle::detail::cpu
