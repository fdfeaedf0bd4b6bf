// The root group's barrier and reduction against CUDA's cooperative groups. Each launch makes many calls.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <heddle/heddle.hpp>

#include "harness.hpp"

namespace bench {

namespace cg = cooperative_groups;

constexpr int group_items = 256;

enum class operation { barrier, exchange, reduce };

// `exchange` passes a value to the other end of the grid at each barrier, by way of alternate halves of `mail`.

template <operation Operation>
struct with_heddle {
  HEDDLE_FN void operator()(auto item, int calls, unsigned* mail, unsigned* out) const {
    const auto root = item.get_root_group();
    const auto i = static_cast<unsigned>(root.get_local_linear_id());
    const auto n = static_cast<unsigned>(root.get_local_linear_range());
    unsigned x = i;
    for (int call = 0; call < calls; ++call) {
      if constexpr (Operation == operation::exchange) mail[call % 2 * n + i] = x;
      if constexpr (Operation == operation::reduce) x += heddle::reduce_over_group(root, x, heddle::plus<>{}) + 1;
      else heddle::group_barrier(root);
      if constexpr (Operation == operation::exchange) x += mail[call % 2 * n + n - 1 - i] + 1;
    }
    out[i] = x;
  }
};

__device__ unsigned sum_over_block(unsigned x) {
  __shared__ unsigned of_warp[group_items / 32];
  x = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), x, cg::plus<unsigned>{});
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  x = 0;
  for (const unsigned part : of_warp) x += part;
  __syncthreads();
  return x;
}

template <operation Operation>
__global__ void __launch_bounds__(group_items) with_cuda(int calls, unsigned* mail, unsigned* out) {
  const cg::grid_group grid = cg::this_grid();
  const unsigned i = blockIdx.x * group_items + threadIdx.x, n = gridDim.x * group_items;
  unsigned x = i;
  for (int call = 0; call < calls; ++call) {
    unsigned* const half = mail + call % 2 * n;
    if constexpr (Operation == operation::exchange) half[i] = x;
    if constexpr (Operation == operation::reduce) {
      const unsigned total = sum_over_block(x);
      if (threadIdx.x == 0) half[blockIdx.x] = total;
    }
    grid.sync();
    if constexpr (Operation == operation::exchange) x += half[n - 1 - i] + 1;
    if constexpr (Operation == operation::reduce) {
      unsigned share = 0;
      for (unsigned block = threadIdx.x; block < gridDim.x; block += group_items) share += half[block];
      x += sum_over_block(share) + 1;
    }
  }
  out[i] = x;
}

template <operation Operation>
void compare(const std::string& name, unsigned groups_per_unit, int calls) {
  add("cuda/root_group/" + name + "/groups_per_unit:" + std::to_string(groups_per_unit), [=](contest& c) {
    const heddle::queue q{heddle::device::find("cuda")};
    const unsigned groups = groups_per_unit * q.get_device().info().compute_units;
    const std::size_t n = std::size_t{groups} * group_items;
    heddle::buffer<unsigned> mail{q, 2 * n}, ours{q, n}, theirs{q, n};
    q.wait();
    int count = calls;
    unsigned *shared = mail.data(), *out = theirs.data();
    void* arguments[] = {&count, &shared, &out};
    c.run(
        [&] {
          q.parallel_for(heddle::cooperative(heddle::grid{groups, heddle::fixed<group_items>}),
                         with_heddle<Operation>{}, calls, mail.data(), ours.data());
          q.wait();
        },
        [&] {
          cudaLaunchCooperativeKernel(with_cuda<Operation>, groups, group_items, arguments);
          cudaStreamSynchronize(nullptr);
        });
    c.require(q.download(ours) == q.download(theirs));
  });
}

void add_benchmarks() {
  if (heddle::devices().front().info().backend != "cuda") return;
  for (const unsigned groups_per_unit : {1, 4}) {
    compare<operation::barrier>("barrier", groups_per_unit, 2000);
    compare<operation::exchange>("exchange", groups_per_unit, 2000);
    compare<operation::reduce>("reduce", groups_per_unit, 2000);
  }
  compare<operation::barrier>("launch", 1, 1);
}

}  // namespace bench
