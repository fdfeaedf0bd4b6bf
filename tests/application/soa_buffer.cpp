#include "algorithms/inputs.hpp"

namespace soa_tests {

using heddle::soa_buffer, heddle::soa_view;

struct hit {
  char layer;
  double time;
  float x, y;
  std::array<short, 3> strips;
  int module = -1;

  bool operator==(const hit&) const = default;
};

std::vector<hit> hits_of(int count) {
  std::vector<hit> hits;
  hits.reserve(count);
  for (int i = 0; i < count; ++i) {
    hits.push_back(
        {static_cast<char>(i % 100), i / 8., i + 0.5f, i - 0.5f, {1, static_cast<short>(i), 3}, i * 7919 % 101});
  }
  return hits;
}

struct mirror {
  HEDDLE_FN void operator()(std::size_t i, soa_view<const hit> in, soa_view<hit> out) const {
    out[i] = in[in.size() - 1 - i];
    out[i][&hit::y] += in.column(&hit::x)[i];
  }
};

DEVICE_TEST(soa_buffer, kernels_reach_rows_fields_and_columns) {
  for (const int n : {0, 1, 128, 1001}) {
    const std::vector<hit> hits = hits_of(n);
    soa_buffer<hit> in{q, hits}, out{q, hits.size()}, pinned{q, hits.size(), heddle::memory_kind::pinned};
    q.parallel_for(n, mirror{}, in, out);
    std::vector<hit> expected{hits.rbegin(), hits.rend()};
    for (int i = 0; i < n; ++i) expected[i].y += hits[i].x;
    EXPECT_EQ(q.download(out), expected);

    q.copy(pinned, out);
    const std::vector<double> times = q.download(out.column(&hit::time));
    for (int i = 0; i < n; ++i) ASSERT_TRUE(hit(pinned.view()[i]) == expected[i] && times[i] == expected[i].time);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(out.column(&hit::module).data()) % 128, 0u);
  }
  soa_buffer<hit> three{q, 3}, four{q, 4};
  EXPECT_TRUE(
      test::throws(heddle::errc::invalid_argument, {"has 3 rows, but the source has 4"}, [&] { q.copy(three, four); }));
}

DEVICE_TEST(soa_buffer, sort_by_key_moves_every_column) {
  std::vector<hit> hits = hits_of(3001);
  soa_buffer<hit> table{q, hits};
  heddle::sort_by_key(q, table.column(&hit::module), table);
  std::ranges::stable_sort(hits, {}, &hit::module);
  EXPECT_EQ(q.download(table), hits);

  std::vector<int> keys(hits.size());
  std::iota(keys.rbegin(), keys.rend(), 0);
  auto on_device = q.upload(keys);
  heddle::sort_by_key(q, on_device, table);
  EXPECT_EQ(q.download(table), std::vector(hits.rbegin(), hits.rend()));
  EXPECT_EQ(q.download(on_device), std::vector(keys.rbegin(), keys.rend()));
  EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"keys has 2 elements, but must have 3001"},
                           [&] { heddle::sort_by_key(q, on_device.subview(0, 2), table); }));
}

}  // namespace soa_tests
