// The reproducible scan as one pass of plain loops. It pairs the operands exactly as the portable version does: within
// a tile each row in order, and the rows' sums by Sklansky's network; and the tiles' totals in the same way again.
#pragma once

#include <heddle/algorithm/cpu/passes.hpp>
#include <memory>

namespace heddle::detail::algorithm {

/// Sets `sums[i]` to the rows up to i combined, for the `rows` whole rows at `in`.
template <class Tile, class T, class In, class Op>
HEDDLE_DETAIL_FN void scan_rows(const In* in, std::uint32_t rows, T* sums, const Op& op) {
  for (std::uint32_t row = 0; row < rows; ++row, in += Tile::each) {
    T sum = static_cast<T>(in[0]);
    HEDDLE_UNROLL
    for (std::uint32_t k = 1; k < Tile::each; ++k) sum = detail::combine(op, sum, static_cast<T>(in[k]));
    sums[row] = sum;
  }
  constexpr int levels = std::countr_zero(Tile::items);
  HEDDLE_UNROLL
  for (int level = 0; level < levels; ++level) {
    const std::uint32_t half = 1u << level;
    for (std::uint32_t upper = half; upper < rows; upper += 2 * half) {
      const T lower = sums[upper - 1];
      const auto add = [&](std::size_t i) { sums[upper + i] = detail::combine(op, lower, sums[upper + i]); };
      if (upper + half <= rows) cpu::short_vector_loop(half, add);
      else
        for (std::uint32_t i = 0; upper + i < rows; ++i) add(i);
    }
  }
}

/// Scans a tile of `count` elements, after `start`. `sums` are from `scan_rows`, for all rows but the last.
template <class Tile, bool Exclusive, class T, class In, class Op>
HEDDLE_DETAIL_FN void scan_tile(const In* in, T* out, std::uint32_t count, const running<T>& start, T* sums,
                                const Op& op) {
  const auto scan_row = [&](std::uint32_t first, std::uint32_t last, T sum) {
    HEDDLE_UNROLL
    for (std::size_t j = first; j < last; ++j) {
      const T next = detail::combine(op, sum, static_cast<T>(in[j]));
      out[j] = Exclusive ? sum : next;
      sum = next;
    }
  };
  const std::uint32_t rows = Tile::busy(count);
  if (start.any) {
    scan_row(0, lesser(count, Tile::each), *start);
    cpu::vector_loop(0, rows - 1, [&](std::size_t row) { sums[row] = detail::combine(op, *start, sums[row]); });
  } else {
    out[0] = static_cast<T>(in[0]);
    scan_row(1, lesser(count, Tile::each), out[0]);
  }
  for (std::uint32_t row = 1; row + 1 < rows; ++row, in += Tile::each, out += Tile::each) {
    scan_row(Tile::each, 2 * Tile::each, sums[row - 1]);
  }
  if (rows > 1) scan_row(Tile::each, count - (rows - 2) * Tile::each, sums[rows - 2]);
}

/// The same inclusive scan, of values that come one at a time.
template <class Tile, class T>
class stepwise_scan {
public:
  /// The values so far combined.
  const running<T>& result() const { return result_; }

  template <class Op>
  void add(const T& x, const Op& op) {  // NOLINT(misc-no-recursion): once for each level of tiles
    next_.add(x, op);
    result_ = next_;
    row_.add(x, op);
    if (++column_ < Tile::each) return;

    // Sklansky's network sums the rows in balanced trees, one for each set bit of their number.
    T sum = *std::exchange(row_, running<T>{});
    column_ = 0;
    const int lowest = std::countr_zero(++rows_);
    for (int bit = 0; bit < lowest; ++bit) sum = detail::combine(op, *trees_[bit], sum);
    trees_[lowest] = running<T>{sum};
    for (int bit = lowest + 1; rows_ >> bit != 0; ++bit) {
      if ((rows_ >> bit & 1) != 0) sum = detail::combine(op, *trees_[bit], sum);
    }
    if (rows_ == Tile::items) {
      rows_ = 0;
      if (!tiles_) tiles_ = std::make_unique<stepwise_scan>();
      tiles_->add(sum, op);
    }
    next_ = tiles_ ? tiles_->result() : running<T>{};
    if (rows_ != 0) next_.add(sum, op);
  }

private:
  running<T> result_, next_, row_;  ///< `next_` is what the next value is added to
  running<T> trees_[std::bit_width(Tile::items)];
  std::uint32_t column_ = 0, rows_ = 0;
  std::unique_ptr<stepwise_scan> tiles_;
};

template <class B, class In, class T, class Init, class Op>
void run_reproducible_scan(const on_cpu<B>& on, const In* in, view<T> out, const Init& init, const Op& op) {
  using tile = local_tiling<sizeof(T)>;
  using totals = stepwise_scan<tile, T>;
  const std::size_t most = on.blocks(out.size(), std::max(sizeof(In), sizeof(T))).size;
  const blocking cut{out.size(), std::max<std::size_t>(most / tile::size, 1) * tile::size};
  for_each_block_in_order<scanning, loops_for<Op, T>, totals>(on.q, cut, [=](const block& b, relay<totals>& r) {
    const auto for_each_tile = [&](const auto& f) {
      T* sums = reinterpret_cast<T*>(b.local);
      for (std::size_t first = b.first; first < b.end(); first += tile::size, sums += tile::items) {
        f(first, tile::count(first, b.end()), sums);
      }
    };
    for_each_tile([&](std::size_t first, std::uint32_t count, T* sums) {
      algorithm::scan_rows<tile>(in + first, count / tile::each, sums, op);
    });
    // A tile's total gives way to those of the tiles before it.
    const bool has_turn = r.take_turn(b.index, [&](totals& earlier) {
      for_each_tile([&](std::size_t, std::uint32_t count, T* sums) {
        const T before = *earlier.result();
        if (count == tile::size) earlier.add(sums[tile::items - 1], op);
        sums[tile::items - 1] = before;
      });
    });
    if (!has_turn) return;
    for_each_tile([&](std::size_t first, std::uint32_t count, T* sums) {
      running<T> start{init};
      if (first != 0) start.add(sums[tile::items - 1], op);
      algorithm::scan_tile<tile, !std::same_as<Init, no_init>>(in + first, out.data() + first, count, start, sums, op);
    });
  });
}

}  // namespace heddle::detail::algorithm
