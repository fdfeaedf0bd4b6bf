#include <heddle/backend/cpu/lookahead.hpp>
#include <heddle/core/grid.hpp>
#include <span>

namespace heddle::detail::cpu {

void lookahead::follow(const volume& v, const range<3>& groups, const range<3>& size) {
  // A smaller view is likely to be in the cache already, and larger bands would not stay there.
  constexpr std::size_t least_view_bytes = 4 << 20, most_bytes_ahead = 256 << 10;

  range<3> halo;
  for (int d = 0; d < 3; ++d) {
    const std::size_t items = groups[d] * size[d];
    if (v.extents[d] + size[d] <= items || v.extents[d] > items + 2 * size[d]) return;
    halo[d] = v.extents[d] > items ? v.extents[d] - items : 0;
  }
  const std::size_t plane_bytes = v.byte_strides[0], row_bytes = v.byte_strides[1], element_bytes = v.byte_strides[2];
  const std::size_t planes = size[0] + halo[0], band_bytes = size[1] * row_bytes;
  if (v.extents.size() * element_bytes < least_view_bytes || planes * band_bytes > most_bytes_ahead) return;
  const bool is_padded = row_bytes > v.extents[2] * element_bytes * 5 / 4;
  if (is_padded || count_ == std::size(followed_)) return;
  followed_[count_++] = {.first = v.address + band_bytes + halo[1] * row_bytes,
                         .planes = planes,
                         .plane_bytes = plane_bytes,
                         .step = {size[0] * plane_bytes, band_bytes, ceil_div(band_bytes, groups[2])}};
}

/// The last groups reach past the view, as a prefetch may.
void lookahead::prefetch(std::size_t z, std::size_t y, std::size_t x) const {
  constexpr std::size_t line_bytes = 64;
  for (const bands& b : std::span{followed_, count_}) {
    std::uintptr_t share = b.first + z * b.step[0] + y * b.step[1] + x * b.step[2];
    for (std::size_t plane = 0; plane < b.planes; ++plane, share += b.plane_bytes) {
      for (std::uintptr_t line = share; line < share + b.step[2]; line += line_bytes) {
        __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
        asm volatile("");                                         // or g++ 12 takes the loops for empty
      }
    }
  }
}

}  // namespace heddle::detail::cpu
