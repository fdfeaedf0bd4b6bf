#include "slab.hpp"

#include <heddle/heddle.hpp>

namespace heat {

// `from` is `to`'s points with a frame around them. No product feeds a sum, so no compiler can fuse the two, and the
// bits do not depend on how the work is divided.
struct relax {
  HEDDLE_FN void operator()(heddle::id<2> at, heddle::view<const double, 2> from, heddle::view<double, 2> to) const {
    const std::size_t i = at[0] + 1, j = at[1] + 1;
    to[at] = (from(i, j) + from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1)) * 0.2;
  }
};

namespace {

/// `count` rows of a framed field from `first` on, without the frame's columns.
heddle::view<double, 2> rows_of(heddle::view<double, 2> framed, std::size_t first, std::size_t count) {
  return framed.subview({first, 1}, {count, framed.extent(1) - 2});
}

}  // namespace

slab::slab(const heddle::device& device, const std::vector<double>& start, std::size_t columns,
           exchange with_neighbours)
    : rows_{start.size() / columns},
      columns_{columns},
      with_neighbours_{std::move(with_neighbours)},
      edges_{device},
      interior_{device},
      now_{edges_, {rows_ + 2, columns + 2}},
      next_{edges_, {rows_ + 2, columns + 2}},
      own_{edges_, {2, columns}, heddle::memory_kind::pinned},
      beyond_{edges_, {2, columns}, heddle::memory_kind::pinned} {
  for (field* zeroed : {&now_, &next_, &beyond_}) edges_.fill(*zeroed, 0.);
  edges_.copy(rows_of(now_.view(), 1, rows_), start);
  edges_.wait();
}

void slab::step() {
  const auto relax_rows = [&](heddle::queue& q, std::size_t first, std::size_t count) {
    const auto to = rows_of(next_.view(), first, count);
    q.parallel_for(to.extents(), relax{}, now_.subview({first - 1, 0}, {count + 2, columns_ + 2}), to);
  };
  const auto row = [&](std::size_t i) { return now_.row(i).subview(1, columns_); };

  edges_.copy(own_.row(0), row(1));
  edges_.copy(own_.row(1), row(rows_));
  const heddle::event copied_out = edges_.record();

  // The interior needs nothing from other ranks, so it runs while the host is busy with them.
  if (rows_ > 2) relax_rows(interior_, 2, rows_ - 2);
  copied_out.wait();
  with_neighbours_(own_.view(), beyond_.view());

  edges_.copy(row(0), beyond_.row(0));
  edges_.copy(row(rows_ + 1), beyond_.row(1));
  relax_rows(edges_, 1, 1);
  if (rows_ > 1) relax_rows(edges_, rows_, 1);

  // In the next step each queue reads rows that the other wrote, and overwrites rows that the other read.
  interior_.wait_for(edges_.record());
  edges_.wait_for(interior_.record());
  std::swap(now_, next_);
}

std::vector<double> slab::download() {
  interior_.wait();  // to throw its faults too
  return edges_.download(rows_of(now_.view(), 1, rows_));
}

}  // namespace heat
