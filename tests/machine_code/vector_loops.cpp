// Kernels whose machine code check_vector_loops.sh reads. They are built at -O2 with no -march flag, and never run.
#include "workloads/bitonic.hpp"
#include "workloads/dot.hpp"
#include "workloads/matmul.hpp"
#include "workloads/stencil.hpp"
#include "workloads/stream.hpp"
#include "workloads/tree_sum.hpp"

using bench::floats_in;
using bench::floats_out;

enum class collective { ballot, reduce, scan };

template <collective Which>
struct over_sub_groups {
  HEDDLE_FN void operator()(auto group, floats_in in, floats_out out) const {
    auto x = heddle::private_memory<float>(group);
    group.parallel_for_work_item([&](auto item) { x(item) = in[item.get_global_id()]; });
    group.parallel_for_sub_group([&](auto sg) {
      if constexpr (Which == collective::scan) {
        x = heddle::inclusive_scan_over_group(sg, x, heddle::plus<>{});
      } else {
        const float result = Which == collective::ballot ? heddle::group_ballot(sg, x).count()
                                                         : heddle::reduce_over_group(sg, x, heddle::plus<>{});
        sg.parallel_for_work_item([&](auto item) { x(item) = result; });
      }
    });
    group.parallel_for_work_item([&](auto item) { out[item.get_global_id()] = x(item); });
  }
};
struct ballot_group : over_sub_groups<collective::ballot> {};
struct reduce_group : over_sub_groups<collective::reduce> {};
struct scan_group : over_sub_groups<collective::scan> {};

struct tree_sum_of_any_size : bench::tree_sum_group {};

struct square_through_private_memory {
  HEDDLE_FN void operator()(auto group, floats_in in, floats_out out) const {
    auto x = heddle::private_memory<float>(group);
    group.parallel_for_work_item([&](auto item) { x(item) = in[item.get_global_id()] - 1; });
    group.parallel_for_work_item([&](auto item) { out[item.get_global_id()] = x(item) * x(item); });
  }
};

template <unsigned Gap>
struct order_pairs {
  HEDDLE_FN void operator()(auto group, heddle::view<unsigned> keys) const {
    group.parallel_for_work_item(heddle::range{256 / Gap, Gap}, [&](auto item) {
      bench::order_pair(&keys[2 * Gap * item.get_local_id(0) + item.get_local_id(1)], Gap, true);
    });
  }
};
struct pairs_in_short_rows : order_pairs<2> {};
struct pairs_in_long_rows : order_pairs<16> {};

struct mad_of_quads {
  HEDDLE_FN void operator()(auto group, heddle::view<bench::quad> x) const {
    group.parallel_for_work_item([&](auto item) {
      bench::quad& own = x[item.get_global_id()];
      own = heddle::mad(own, own, own);
    });
  }
};

/// A scatter would send every lane to the one array that the items share, or drop updates of a bin.
struct index_by_data {
  HEDDLE_FN void operator()(auto group, heddle::view<unsigned> x, unsigned* bins) const {
    group.parallel_for_work_item([&](auto item) {
      unsigned& value = x[item.get_global_id()];
      const int side = static_cast<int>(value & 1);
      unsigned own[2];
      own[side] = value;
      own[1 - side] = value * 5 + 3;
      value = own[1] * 3 - own[0];
    });
    group.parallel_for_work_item([&](auto item) {
      const int bin = static_cast<int>(x[item.get_global_id()] % 256);
      heddle::atomic_ref<unsigned, heddle::memory_order::relaxed, heddle::memory_scope::work_group>{bins[bin]} += 1;
    });
  }
};

#ifndef __CUDACC__  // which has no _Float16
struct double_halves {
  void operator()(heddle::id<1> i, _Float16* x) const { x[i] = static_cast<_Float16>(2.F * x[i]); }
};
void launch_on_halves(const heddle::queue& q, _Float16* x, std::size_t n) { q.parallel_for(n, double_halves{}, x); }
#endif

void launch_with_run_time_sizes(const heddle::queue& q, floats_out x, bench::volume_out v, heddle::range<3> size) {
  const auto tiles = heddle::cover(x.size(), size[2]);
  q.parallel_for_work_group(tiles, bench::triad_group{}, x, x, x);
  q.parallel_for_work_group(tiles, tree_sum_of_any_size{}, x, x, heddle::local_memory<float[256]>());
  q.parallel_for_work_group(tiles, square_through_private_memory{}, x, x);
  q.parallel_for_work_group(heddle::cover(v.extents(), size), bench::stencil_group{}, v, v,
                            heddle::local_memory<bench::halo_plane[6]>());
}

void launch_with_fixed_sizes(const heddle::queue& q, floats_out x, bench::matrix_out m, heddle::view<unsigned> words,
                             heddle::view<bench::quad> quads) {
  const auto tiles = heddle::cover(x.size(), heddle::fixed<256>);
  const auto square = heddle::local_memory<float[16][16]>();
  q.parallel_for(x.size(), bench::triad_flat{}, x, x, x);
  q.parallel_for(tiles, bench::triad_item{}, x, x, x);
  q.parallel_for_work_group(tiles, bench::dot_group{}, x, x, x);
  q.parallel_for_work_group(tiles, index_by_data{}, words, heddle::local_memory<unsigned[256]>());
  q.parallel_for_work_group(tiles, bench::tree_sum_group{}, x, x, heddle::local_memory<float[256]>());
  q.parallel_for_work_group(heddle::cover(m.extents(), heddle::fixed<16, 16>), bench::matmul_group{}, m, m, m, square,
                            square);
  q.parallel_for_work_group(tiles, pairs_in_short_rows{}, words);
  q.parallel_for_work_group(tiles, pairs_in_long_rows{}, words);
  q.parallel_for_work_group(tiles, mad_of_quads{}, quads);
  q.parallel_for_work_group(tiles, ballot_group{}, x, x);
  q.parallel_for_work_group(tiles, reduce_group{}, x, x);
  q.parallel_for_work_group(tiles, scan_group{}, x, x);
}
