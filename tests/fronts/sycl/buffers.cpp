#include <list>

#include "common.hpp"

using sycl_buffers = sycl_test;

namespace {

void add_to(sycl::queue& q, sycl::buffer<int>& to, sycl::buffer<int>& from) {
  q.submit([&](sycl::handler& cgh) {
    sycl::accessor in{from, cgh, sycl::read_only};
    sycl::accessor out{to, cgh};
    cgh.parallel_for(to.get_range(), [=](sycl::id<1> i) { out[i] = (out[i] + in[i]) % 1009; });
  });
}

}  // namespace

TEST_F(sycl_buffers, order_random_kernels_across_queues_and_write_back) {
  std::vector<std::vector<int>> host{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {2, 4, 8}}, expected = host;
  {
    sycl::queue other{q.get_context(), q.get_device(), rethrow_first};
    std::vector<sycl::buffer<int>> buffers(host.begin(), host.end());
    for (int step = 0; step < 50; ++step) {
      const unsigned to = random() % 4, from = (to + 1 + random() % 3) % 4;
      add_to(random() % 2 == 0 ? q : other, buffers[to], buffers[from]);
      for (int i = 0; i < 3; ++i) expected[to][i] = (expected[to][i] + expected[from][i]) % 1009;
    }
  }
  EXPECT_EQ(host, expected);
}

TEST_F(sycl_buffers, hold_kernels_back_while_the_host_has_them) {
  const std::list ones{1, 1};
  sycl::buffer a{ones.begin(), ones.end()}, b{ones.begin(), ones.end()}, c{ones.begin(), ones.end()};
  sycl::buffer d{ones.begin(), ones.end()};
  {
    const sycl::host_accessor held{a};
    add_to(q, b, a);
    add_to(q, d, c);
    EXPECT_EQ(d.get_host_access(sycl::read_only)[1], 2);
    held[1] = 40;
  }
  EXPECT_EQ(b.get_host_access()[1], 41);
}

TEST_F(sycl_buffers, write_back_where_they_are_told_to) {
  std::vector<int> first{1, 2}, second{1, 2}, elsewhere(2);
  {
    sycl::buffer a{first}, b{second};
    a.set_final_data(elsewhere.begin());
    add_to(q, a, b);
  }
  EXPECT_EQ(elsewhere, (std::vector{2, 4}));
}

TEST_F(sycl_buffers, bring_the_host_s_memory_up_to_date_for_a_host_accessor) {
  std::vector<int> first{1, 2}, second{3, 5};
  sycl::buffer a{first}, b{second};
  add_to(q, a, b);
  const sycl::host_accessor held{a, sycl::read_only};
  EXPECT_EQ(first, (std::vector{4, 7}));
}

TEST_F(sycl_buffers, give_parts_to_ranged_accessors) {
  std::vector<int> cells(20), corner(6), expected(20);
  std::iota(cells.begin(), cells.end(), 0);
  expected = cells;
  for (const int i : {7, 8, 9, 12, 13, 14}) expected[i] = -i;
  expected[0] = expected[5] = 99;
  {
    sycl::buffer<int, 2> grid{cells.data(), {4, 5}};
    q.submit([&](sycl::handler& cgh) {
      auto part = grid.get_access<sycl::access::mode::read_write>(cgh, {2, 3}, {1, 2});
      cgh.parallel_for(part.get_range(), [=](sycl::item<2> it) { part[it[0]][it[1]] = -part[it]; });
    });
    q.submit([&](sycl::handler& cgh) { cgh.fill(sycl::accessor{grid, cgh, sycl::range{2, 1}, sycl::write_only}, 99); });
    q.submit([&](sycl::handler& cgh) {
       cgh.copy(sycl::accessor{grid, cgh, sycl::range{2, 3}, sycl::id{1, 2}, sycl::read_only}, corner.data());
     }).wait();
    const sycl::host_accessor part{grid, sycl::range{2, 3}, sycl::id{1, 2}, sycl::read_only};
    EXPECT_TRUE(std::equal(part.begin(), part.end(), corner.begin(), corner.end()));
    EXPECT_EQ(code_of([&] { sycl::accessor{grid, sycl::range{2, 4}, sycl::id{1, 2}}; }), sycl::errc::invalid);
  }
  EXPECT_EQ(corner, (std::vector{-7, -8, -9, -12, -13, -14}));
  EXPECT_EQ(cells, expected);
}

TEST_F(sycl_buffers, have_sub_buffers_other_types_placeholders_and_host_tasks) {
  sycl::buffer<int, 2> whole{sycl::range{4, 64}};
  const sycl::accessor everything{whole, sycl::write_only, sycl::no_init};
  EXPECT_TRUE(everything.is_placeholder());
  q.submit([&](sycl::handler& cgh) {
    cgh.require(everything);
    cgh.fill(everything, 3);
  });
  EXPECT_EQ(code_of([&] { sycl::buffer<int, 2>(whole, {0, 0}, {2, 32}); }), sycl::errc::invalid);
  auto flat = whole.reinterpret<int, 1>();
  sycl::buffer<int> first{flat, 0, 64}, third{flat, 128, 64};
  add_to(q, third, first);
  int sum = 0;
  q.submit([&](sycl::handler& cgh) {
     const sycl::accessor all{flat, cgh, sycl::read_only_host_task};
     cgh.host_task([all, &sum] { sum = std::accumulate(all.begin(), all.begin() + 130, 0); });
   }).wait();
  EXPECT_EQ(sum, 128 * 3 + 2 * 6);
}
