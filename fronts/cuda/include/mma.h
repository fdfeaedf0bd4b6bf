// CUDA's warp matrix functions. Accumulators lie in the lanes as they do on NVIDIA's GPUs. Of the factors, a lane holds
// all that its own sums need, as in heddle's plain tiles, so a product exchanges nothing.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <climits>
#include <type_traits>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

}  // namespace wmma
}  // namespace nvcuda

#ifdef __CUDA__
namespace heddle::detail::cuda_front {

/// The types in which a fragment of `Named` is stored and computed.
template <class Named>
struct tile_element {
  using stored = Named;
  using wide = std::conditional_t<std::is_integral<Named>::value, long long,
                                  std::conditional_t<std::is_same<Named, double>::value, double, float>>;
  HEDDLE_CUDA_DEVICE static wide widen(stored x) { return x; }
};
template <>
struct tile_element<nvcuda::wmma::precision::tf32> {
  using stored = float;
  using wide = float;
  HEDDLE_CUDA_DEVICE static float widen(float x) { return bit_cast<float>(bit_cast<unsigned>(x) & ~0x1fffU); }
};

// A lane's i-th row and j-th column of a product.
HEDDLE_CUDA_DEVICE unsigned own_row(unsigned i) { return thread_rank() % 32 / 4 + 8 * i; }
HEDDLE_CUDA_DEVICE unsigned own_column(unsigned j) { return thread_rank() % 4 * 2 + j / 2 * 8 + j % 2; }

/// How many elements a lane holds, and where the e-th lies in its matrix.
template <class Use, int Rows, int Columns, int Terms>
struct tile_share;
template <int Rows, int Columns, int Terms>
struct tile_share<nvcuda::wmma::matrix_a, Rows, Columns, Terms> {
  static constexpr int count = Rows / 8 * Terms;
  HEDDLE_CUDA_DEVICE static unsigned row(unsigned e) { return own_row(e / Terms); }
  HEDDLE_CUDA_DEVICE static unsigned column(unsigned e) { return e % Terms; }
};
template <int Rows, int Columns, int Terms>
struct tile_share<nvcuda::wmma::matrix_b, Rows, Columns, Terms> {
  static constexpr int count = Columns / 4 * Terms;
  HEDDLE_CUDA_DEVICE static unsigned row(unsigned e) { return e % Terms; }
  HEDDLE_CUDA_DEVICE static unsigned column(unsigned e) { return own_column(e / Terms); }
};
template <int Rows, int Columns, int Terms>
struct tile_share<nvcuda::wmma::accumulator, Rows, Columns, Terms> {
  static constexpr int count = Rows * Columns / 32;
  HEDDLE_CUDA_DEVICE static unsigned i(unsigned e) { return e / 2 % (Rows / 8); }
  HEDDLE_CUDA_DEVICE static unsigned j(unsigned e) { return e / 2 / (Rows / 8) * 2 + e % 2; }
  HEDDLE_CUDA_DEVICE static unsigned row(unsigned e) { return own_row(i(e)); }
  HEDDLE_CUDA_DEVICE static unsigned column(unsigned e) { return own_column(j(e)); }
};

/// Calls `move(e, offset in memory)` for each of the lane's elements, between two barriers of the warp.
template <class Share, class Move>
HEDDLE_CUDA_DEVICE void move_tile(unsigned stride, bool is_transposed, Move move) {
  warp_barrier(~0U);
  for (unsigned e = 0; e < Share::count; ++e) {
    move(e, is_transposed ? Share::column(e) * stride + Share::row(e) : Share::row(e) * stride + Share::column(e));
  }
  warp_barrier(~0U);
}

}  // namespace heddle::detail::cuda_front

namespace nvcuda {
namespace wmma {

template <class Use, int Rows, int Columns, int Terms, class Element, class Layout = void>
class fragment {
  static_assert(Rows % 8 == 0 && Columns % 8 == 0, "heddle: a fragment has multiples of 8 rows and columns");
  static_assert(std::is_same<Use, accumulator>::value == std::is_void<Layout>::value,
                "heddle: give matrix_a and matrix_b a layout, and an accumulator none");

public:
  using element_type = Element;
  using storage_element_type = typename __heddle::tile_element<Element>::stored;
  enum { num_elements = __heddle::tile_share<Use, Rows, Columns, Terms>::count, num_storage_elements = num_elements };

  storage_element_type x[num_elements];
};

template <class Use, int Rows, int Columns, int Terms, class Element, class Layout>
HEDDLE_CUDA_DEVICE void fill_fragment(fragment<Use, Rows, Columns, Terms, Element, Layout>& tile,
                                      const typename __heddle::tile_element<Element>::stored& value) {
  for (auto& element : tile.x) element = value;
}

template <class Use, int Rows, int Columns, int Terms, class Element, class Layout>
HEDDLE_CUDA_DEVICE std::enable_if_t<!std::is_void<Layout>::value> load_matrix_sync(
    fragment<Use, Rows, Columns, Terms, Element, Layout>& tile,
    const typename __heddle::tile_element<Element>::stored* from, unsigned stride) {
  __heddle::move_tile<__heddle::tile_share<Use, Rows, Columns, Terms>>(
      stride, std::is_same<Layout, col_major>::value,
      [&](unsigned e, unsigned at) __attribute__((always_inline, nodebug)) { tile.x[e] = from[at]; });
}

template <int Rows, int Columns, int Terms, class Sum>
HEDDLE_CUDA_DEVICE void load_matrix_sync(fragment<accumulator, Rows, Columns, Terms, Sum>& tile, const Sum* from,
                                         unsigned stride, layout_t layout) {
  __heddle::move_tile<__heddle::tile_share<accumulator, Rows, Columns, Terms>>(
      stride, layout == mem_col_major,
      [&](unsigned e, unsigned at) __attribute__((always_inline, nodebug)) { tile.x[e] = from[at]; });
}

template <int Rows, int Columns, int Terms, class Sum>
HEDDLE_CUDA_DEVICE void store_matrix_sync(Sum* to, const fragment<accumulator, Rows, Columns, Terms, Sum>& tile,
                                          unsigned stride, layout_t layout) {
  __heddle::move_tile<__heddle::tile_share<accumulator, Rows, Columns, Terms>>(
      stride, layout == mem_col_major,
      [&](unsigned e, unsigned at) __attribute__((always_inline, nodebug)) { to[at] = tile.x[e]; });
}

/// Integers wrap, unless `saturates`.
template <int Rows, int Columns, int Terms, class Result, class Factor, class LayoutA, class LayoutB, class Sum>
HEDDLE_CUDA_DEVICE void mma_sync(fragment<accumulator, Rows, Columns, Terms, Result>& d,
                                 const fragment<matrix_a, Rows, Columns, Terms, Factor, LayoutA>& a,
                                 const fragment<matrix_b, Rows, Columns, Terms, Factor, LayoutB>& b,
                                 const fragment<accumulator, Rows, Columns, Terms, Sum>& c, bool saturates = false) {
  using element = __heddle::tile_element<Factor>;
  using wide = typename element::wide;
  using share = __heddle::tile_share<accumulator, Rows, Columns, Terms>;
  __heddle::warp_barrier(~0U);
  wide left[sizeof a.x / sizeof a.x[0]], right[sizeof b.x / sizeof b.x[0]];
  for (int e = 0; e < a.num_elements; ++e) left[e] = element::widen(a.x[e]);
  for (int e = 0; e < b.num_elements; ++e) right[e] = element::widen(b.x[e]);
  for (unsigned e = 0; e < share::count; ++e) {
    wide sum = c.x[e];
    for (unsigned k = 0; k < Terms; ++k) sum += left[share::i(e) * Terms + k] * right[share::j(e) * Terms + k];
    if (std::is_integral<wide>::value && saturates) sum = sum > INT_MAX ? INT_MAX : sum < INT_MIN ? INT_MIN : sum;
    d.x[e] = static_cast<Result>(sum);
  }
}

/// To nearest, and a tie away from zero.
HEDDLE_CUDA_DEVICE float __float_to_tf32(float x) {
  return x != x ? x : __heddle::bit_cast<float>((__heddle::bit_cast<unsigned>(x) + 0x1000) & ~0x1fffU);
}

}  // namespace wmma
}  // namespace nvcuda
#endif
