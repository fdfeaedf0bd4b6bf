#include "sorter.hpp"

#include <heddle/algorithm.hpp>

namespace clusters {

/// What cells are sorted by, and what makes one a repeat of another.
struct place {
  std::uint64_t module, position;

  bool operator==(const place&) const = default;
  HEDDLE_FN bool operator<(const place& other) const {
    return module != other.module ? module < other.module : position < other.position;
  }
};

heddle::buffer<cell> sort_and_merge(const heddle::queue& q, heddle::buffer<cell> cells) {
  const std::size_t n = cells.size();
  heddle::buffer<place> places{q, n};
  heddle::buffer<double> values{q, n};
  heddle::transform(q, cells, places, HEDDLE_LAMBDA((const cell& c) { return place{c.module, c.position}; }));
  heddle::transform(q, cells, values, HEDDLE_LAMBDA((const cell& c) { return c.value; }));
  cells = {};
  heddle::sort_by_key(q, places, values);

  heddle::buffer<place> distinct{q, n};
  heddle::buffer<double> sums{q, n};
  heddle::buffer<std::size_t> count{q, 1};
  heddle::reduce_by_key(q, places, values, distinct, sums, count, heddle::plus<>{});
  places = {};
  values = {};

  const std::size_t kept = q.download(count).front();
  heddle::buffer<cell> merged{q, kept};
  heddle::transform(q, distinct.subview(0, kept), sums.subview(0, kept), merged,
                    HEDDLE_LAMBDA((const place& p, double sum) { return cell{p.module, p.position, sum}; }));
  return merged;
}

}  // namespace clusters
