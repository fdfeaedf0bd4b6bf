// Ranges long enough for a GPU to give each thread several items, with every way in which arguments can alias.
#include <heddle/heddle.hpp>
#include <numeric>

#include "support/device_test.hpp"

namespace long_flat {

using heddle::view;

inline bool is_gpu(const heddle::queue& q) {
  const std::string& backend = q.get_device().info().backend;
  return backend == "cuda" || backend == "hip";
}
inline std::size_t length_on(const heddle::queue& q) { return is_gpu(q) ? 7'000'003 : 1031; }

/// Gives 2 if `a` and `b` are the same, and 1 if a compiler wrongly took them to be apart.
HEDDLE_FN inline void write_twice(int& a, int& b, int& seen) {
  a = 1;
  b = 2;
  seen = a;
}

struct holder {
  view<int> inner;
};

struct alias_kernel {
  HEDDLE_FN static int& at(view<int> v, std::size_t i) { return v[i]; }
  HEDDLE_FN static int& at(int* p, std::size_t i) { return p[i]; }
  HEDDLE_FN static int& at(const holder& h, std::size_t i) { return h.inner[i]; }
  HEDDLE_FN static int& at(view<holder> table, std::size_t i) { return table[0].inner[i]; }
  HEDDLE_FN static int& at(std::uintptr_t address, std::size_t i) {
    return reinterpret_cast<int*>(address)[i];  // NOLINT(performance-no-int-to-ptr)
  }

  HEDDLE_FN void operator()(std::size_t i, view<int> a, auto b, view<int> seen) const {
    write_twice(a[i], at(b, i), seen[i]);
  }
};

DEVICE_TEST(long_flat, sees_its_own_writes_through_any_alias) {
  const std::size_t n = length_on(q);
  heddle::buffer<int> a{q, n}, apart{q, n}, seen{q, n};
  const auto sees = [&](int expected, auto&& b) {
    q.parallel_for(n, alias_kernel{}, a, b, seen);
    return q.download(seen) == std::vector(n, expected);
  };
  EXPECT_TRUE(sees(1, apart));
  EXPECT_TRUE(sees(2, a));
  EXPECT_TRUE(sees(2, a.data()));
  EXPECT_TRUE(sees(2, holder{a}));
  EXPECT_TRUE(sees(2, q.upload({holder{a}})));
  EXPECT_TRUE(sees(2, reinterpret_cast<std::uintptr_t>(a.data())));

  q.fill(seen, 0);
  const view<int> captured = a;
  q.parallel_for(n, HEDDLE_LAMBDA((auto i, auto x, auto out) { write_twice(x[i], captured[i], out[i]); }), a, seen);
  EXPECT_TRUE(q.download(seen) == std::vector(n, 2));
}

/// Of two distant items, the later to arrive reads what the earlier wrote, and then both values are overwritten.
struct meet_partner {
  HEDDLE_FN void operator()(std::size_t i, view<int> mail, view<unsigned> arrivals, view<int> sums) const {
    const std::size_t partner = mail.size() - 1 - i, pair = i < partner ? i : partner;
    mail[i] = static_cast<int>(i);
    if (heddle::atomic_ref{arrivals[pair]}.fetch_add(1, heddle::memory_order::acq_rel) == 0) return;
    sums[pair] = mail[i] + mail[partner];
    mail[i] = mail[partner] = -1;
  }
};

DEVICE_TEST(long_flat, keeps_the_order_that_its_atomics_give) {
  const std::size_t pairs = length_on(q) / 2;
  heddle::buffer<int> mail{q, 2 * pairs}, sums{q, pairs};
  auto arrivals = q.upload(std::vector<unsigned>(pairs));
  q.parallel_for(mail.size(), meet_partner{}, mail, arrivals, sums);
  EXPECT_TRUE(q.download(sums) == std::vector(pairs, static_cast<int>(2 * pairs - 1)));
}

struct add_scaled {
  template <class T, int N>
  HEDDLE_FN void operator()(heddle::id<N> at, view<T, N> in, view<T, N> out) const {
    out[at] = static_cast<T>(out[at] + 3 * in[at]);
  }
};

/// On a part of two buffers that leaves a margin after it, and starts `offset` elements into each row.
template <class T, int N>
void expect_one_visit_each(const heddle::queue& q, heddle::range<N> extents, std::size_t offset) {
  for (int d = 0; d < N && !is_gpu(q); ++d) extents[d] = extents[d] % 13 + 1;
  heddle::range<N> padded = extents + 1;
  padded[N - 1] = (extents[N - 1] + 16) / 8 * 8;
  heddle::id<N> origin;
  origin[N - 1] = offset;
  std::vector<T> numbers(padded.size()), expected(padded.size(), 1);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<T>(i % 83);
  auto in = q.upload(view<T, N>{numbers.data(), padded}), out = q.upload(view<T, N>{expected.data(), padded});
  q.parallel_for(extents, add_scaled{}, in.subview(origin, extents), out.subview(origin, extents));

  for (std::size_t row = 0; row < padded.size(); row += padded[N - 1]) {
    if (!extents.contains(heddle::detail::delinearize(row, padded))) continue;
    for (std::size_t i = row + offset; i < row + offset + extents[N - 1]; ++i)
      expected[i] = static_cast<T>(1 + i % 83 * 3);
  }
  EXPECT_TRUE(q.download(out) == expected) << N << " dimensions of " << sizeof(T) << " bytes from " << offset;
}

DEVICE_TEST(long_flat, visits_each_position_once) {
  using heddle::range;
  for (const std::size_t offset : {0, 3}) {
    expect_one_visit_each<std::uint8_t>(q, range{27'000'011}, offset);
    expect_one_visit_each<std::uint8_t>(q, range{5009, 5503}, offset);
    expect_one_visit_each<std::uint16_t>(q, range{14'000'029}, offset);
    expect_one_visit_each<float>(q, range{160'001, 45}, offset);
    expect_one_visit_each<float>(q, range{181, 179, 211}, offset);
  }
}

DEVICE_TEST(long_copies, keep_every_byte_of_dense_and_padded_memory) {
  const heddle::range<3> whole = is_gpu(q) ? heddle::range{3, 1501, 2003} : heddle::range{3, 15, 20};
  const heddle::range<3> part = whole - 1;
  std::vector<unsigned> numbers(whole.size()), back(whole.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  const view<unsigned, 3> from{numbers.data(), whole}, to{back.data(), whole};
  EXPECT_TRUE(q.download(q.upload(numbers)) == numbers);

  heddle::buffer<unsigned, 3> padded{q, whole};
  q.copy(padded.subview({0, 0, 0}, part), from.subview({1, 1, 1}, part));
  q.copy(to.subview({1, 1, 1}, part), padded.subview({0, 0, 0}, part));
  q.wait();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto [z, y, x] = heddle::detail::delinearize(i, whole);
    if (z == 0 || y == 0 || x == 0) numbers[i] = 0;
  }
  EXPECT_TRUE(back == numbers);
  std::erase(numbers, 0);
  EXPECT_TRUE(q.download(padded.subview({0, 0, 0}, part)) == numbers);
}

DEVICE_TEST(short_downloads, give_the_latest_bytes_at_any_length_and_offset) {
  heddle::buffer<std::uint8_t> x{q, 1100};
  std::uint8_t turn = 0;
  for (const std::size_t n : {1, 3, 4, 255, 256, 257, 1024, 1025}) {
    q.fill(x, 0);
    q.fill(x.subview(n % 7, n), ++turn);
    EXPECT_EQ(q.download(x.subview(n % 7, n)), std::vector(n, turn));
  }
}

}  // namespace long_flat
