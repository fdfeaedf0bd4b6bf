// CUB's calls against the standard library's, on seeded data.
#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>

#include "test.cuh"

int number(size_t i) { return static_cast<int>((i + 1) * 2654435761U >> 7 & 1023) - 500; }

std::vector<int> numbers(size_t size, const test::array<int>& on_device) {
  std::vector<int> all(size);
  for (size_t i = 0; i < size; ++i) all[i] = number(i);
  cudaMemcpy(on_device.get(), all.data(), size * sizeof(int), cudaMemcpyDefault);
  return all;
}

template <class T>
bool same(const std::vector<T>& expected, const test::array<T>& actual, size_t first = 0) {
  return std::equal(expected.begin(), expected.end(), &actual[first]);
}

struct larger {
  __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

struct running_total {
  __device__ int operator()(int more) { return (total += more) - more; }
  int total;
};

constexpr int threads = 70, each = 3, tile = threads * each;

__global__ void reduce_and_scan(const int* in, int* out) {
  using Scan = cub::BlockScan<int, threads>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ cub::WarpReduce<int, 8>::TempStorage reduce_storage[8];
  __shared__ cub::WarpScan<int>::TempStorage warp_storage;
  const int t = threadIdx.x;
  int values[each], results[each], total;
  cub::BlockLoad<int, threads, each>{}.Load(in, values, tile - 2, 0);
  Scan{scan_storage}.InclusiveScan(values, results, larger{}, total);
  cub::BlockStore<int, threads, each>{}.Store(out, results);
  __syncthreads();
  running_total start{1000};
  Scan{scan_storage}.ExclusiveSum(values, results, start);
  cub::StoreDirectBlocked(t, out + tile, results);

  const int sum = cub::BlockReduce<int, threads>{}.Sum(in[t], 50);
  const int most = cub::BlockReduce<int, threads, cub::BLOCK_REDUCE_RAKING>{}.Reduce(in[t], larger{});
  int* const rest = out + 2 * tile;
  if (t == 0) rest[0] = total, rest[1] = sum, rest[2] = most;
  if (t < 64) {
    const int of_eight = cub::WarpReduce<int, 8>{reduce_storage[t / 8]}.Sum(in[t]);
    if (t == 40) rest[3] = of_eight;
  }
  if (t < 32) cub::WarpScan<int>{warp_storage}.ExclusiveSum(in[t], rest[4 + t]);
}

TEST(reductions_and_scans_of_warps_and_blocks) {
  const test::array<int> in{tile}, out{2 * tile + 36};
  std::vector<int> values = numbers(tile, in), expected(tile);
  values[tile - 1] = values[tile - 2] = 0;
  reduce_and_scan<<<1, threads>>>(in.get(), out.get());
  std::partial_sum(values.begin(), values.end(), expected.begin(), larger{});
  EXPECT(same(expected, out));
  EXPECT_EQ(out[2 * tile], expected.back());
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), 1000);
  EXPECT(same(expected, out, tile));
  EXPECT_EQ(out[2 * tile + 1], expected[50] - 1000);
  EXPECT_EQ(out[2 * tile + 2], *std::max_element(&values[0], &values[threads]));
  EXPECT_EQ(out[2 * tile + 3], expected[48] - expected[40]);
  for (int t = 0; t < 32; ++t) EXPECT_EQ(out[2 * tile + 4 + t], expected[t] - 1000);
}

__global__ void sum_of_rows(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, 16, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 3>;
  __shared__ Reduce::TempStorage storage;
  const int t = threadIdx.y * 16 + threadIdx.x, sum = Reduce{storage}.Sum(in[t]);
  __syncthreads();
  const int most = Reduce{storage}.Reduce(in[t], cuda::maximum<>{});
  if (t == 0) out[0] = sum, out[1] = most;
  if (t < 32) out[2 + t] = cub::ShuffleDown<8>(t, 3, 7, ~0U);
}

TEST(a_block_of_whole_vectors_reduces) {
  const test::array<int> in{48}, out{34};
  const std::vector<int> values = numbers(48, in);
  sum_of_rows<<<1, dim3{16, 3}>>>(in.get(), out.get());
  EXPECT_EQ(out[0], std::accumulate(values.begin(), values.end(), 0));
  EXPECT_EQ(out[1], *std::max_element(values.begin(), values.end()));
  for (int t = 0; t < 32; ++t) EXPECT_EQ(out[2 + t], t % 8 < 5 ? t + 3 : t);
}

struct minus {
  __device__ int operator()(int a, int b) const { return a - b; }
};

__global__ void rearrange(const int* in, int* out) {
  int keys[each], places[each], differences[each];
  cub::LoadDirectStriped<96>(threadIdx.x, in, keys);
  cub::BlockExchange<int, 96, each>{}.StripedToBlocked(keys, keys);
  cub::BlockAdjacentDifference<int, 96>{}.SubtractLeft(keys, differences, minus{});
  cub::StoreDirectBlocked(threadIdx.x, out, differences);
  for (int i = 0; i < each; ++i) places[i] = threadIdx.x * each + i;
  cub::BlockRadixSort<int, 96, each, int>{}.SortDescending(keys, places);
  cub::StoreDirectBlocked(threadIdx.x, out + 96 * each, places);
}

TEST(a_block_exchanges_and_sorts) {
  const test::array<int> in{96 * each}, out{2 * 96 * each};
  std::vector<int> values = numbers(96 * each, in), expected(values.size());
  rearrange<<<1, 96>>>(in.get(), out.get());
  std::adjacent_difference(values.begin(), values.end(), expected.begin());
  EXPECT(same(expected, out));
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) { return values[a] > values[b]; });
  EXPECT(same(expected, out, values.size()));
}

/// Asks for the size of the storage, and then runs the algorithm.
#define RUN(algorithm, ...)                                               \
  {                                                                       \
    size_t bytes = 0;                                                     \
    EXPECT_EQ(algorithm(nullptr, bytes, __VA_ARGS__), cudaSuccess);       \
    const test::array<char> storage{bytes};                               \
    EXPECT_EQ(algorithm(storage.get(), bytes, __VA_ARGS__), cudaSuccess); \
  }

struct is_odd {
  __device__ bool operator()(int x) const { return x % 2 != 0; }
};

TEST(algorithms_over_the_device) {
  for (const int n : {1, 777, 12289}) {
    const test::array<int> in(n), out(n + 10), count{3};
    const std::vector<int> values = numbers(n, in);
    std::vector<int> expected(n);
    RUN(cub::DeviceReduce::Sum, in.get(), out.get(), n);
    RUN(cub::DeviceReduce::Min, in.get(), out.get() + 1, n);
    EXPECT_EQ(out[0], std::accumulate(values.begin(), values.end(), 0));
    EXPECT_EQ(out[1], *std::min_element(values.begin(), values.end()));

    count[1] = n / 3, count[2] = n;
    RUN(cub::DeviceSegmentedReduce::Sum, in.get(), out.get(), 2, count.get(), count.get() + 1);
    EXPECT_EQ(out[1], std::accumulate(values.begin() + n / 3, values.end(), 0));

    RUN(cub::DeviceScan::ExclusiveSum, in.get(), out.get(), n);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    EXPECT(same(expected, out));
    cudaMemcpy(out.get(), in.get(), n * sizeof(int), cudaMemcpyDefault);
    RUN(cub::DeviceScan::ExclusiveSum, out.get(), n);
    EXPECT(same(expected, out));
    RUN(cub::DeviceScan::InclusiveScan, in.get(), out.get(), larger{}, n);
    std::partial_sum(values.begin(), values.end(), expected.begin(), larger{});
    EXPECT(same(expected, out));

    RUN(cub::DeviceSelect::If, in.get(), out.get(), count.get(), n, is_odd{});
    expected.erase(std::copy_if(values.begin(), values.end(), expected.begin(), [](int x) { return x % 2; }),
                   expected.end());
    EXPECT(count[0] == static_cast<int>(expected.size()) && same(expected, out));

    RUN(cub::DeviceHistogram::HistogramEven, in.get(), out.get(), 11, -400, 400, n);
    expected.assign(10, 0);
    for (const int x : values) {
      if (x >= -400 && x < 400) ++expected[(x + 400) / 80];
    }
    EXPECT(same(expected, out));

    const test::array<float> keys(n), sorted(n);
    for (int i = 0; i < n; ++i) keys.get()[i] = values[i] / 16 * .5f;
    RUN(cub::DeviceRadixSort::SortPairs, keys.get(), sorted.get(), in.get(), out.get(), n);
    expected = values;
    std::stable_sort(expected.begin(), expected.end(), [](int a, int b) { return a / 16 < b / 16; });
    EXPECT(same(expected, out) && std::is_sorted(&sorted[0], sorted.get() + n));

    const test::array<long long> wide(n), wide_sorted(n);
    for (int i = 0; i < n; ++i) wide.get()[i] = values[i] / 16 * (1LL << 40);
    cudaMemset(out.get(), 0, n * sizeof(int));
    RUN(cub::DeviceRadixSort::SortPairs, wide.get(), wide_sorted.get(), in.get(), out.get(), n);
    EXPECT(same(expected, out) && std::is_sorted(&wide_sorted[0], wide_sorted.get() + n));

    RUN(cub::DeviceRadixSort::SortKeysDescending, in.get(), out.get(), n, 2, 7);
    expected = values;
    std::stable_sort(expected.begin(), expected.end(), [](int a, int b) { return (a & 124) > (b & 124); });
    EXPECT(same(expected, out));
  }
}

struct by_sixteens {
  __host__ __device__ bool operator()(int a, int b) const { return a / 16 < b / 16; }
};

TEST(partitions_runs_and_merge_sorts) {
  for (const int n : {1, 777, 16411}) {
    const test::array<int> in(n), out(n), lengths(n), count{3};
    const std::vector<int> values = numbers(n, in);
    std::vector<int> expected = values;
    RUN(cub::DevicePartition::If, in.get(), out.get(), count.get(), n, is_odd{});
    const auto evens = std::stable_partition(expected.begin(), expected.end(), [](int x) { return x % 2 != 0; });
    std::reverse(evens, expected.end());
    EXPECT(count[0] == evens - expected.begin() && same(expected, out));

    count[0] = 0, count[1] = n / 3, count[2] = n;
    RUN(cub::DeviceSegmentedRadixSort::SortKeys, in.get(), out.get(), n, 2, count.get(), count.get() + 1);
    expected = values;
    std::sort(expected.begin(), expected.begin() + n / 3);
    std::sort(expected.begin() + n / 3, expected.end());
    EXPECT(same(expected, out));

    RUN(cub::DeviceRunLengthEncode::Encode, out.get(), in.get(), lengths.get(), count.get(), n);
    std::vector<int> decoded;
    for (int run = 0, runs = count[0]; run < runs; ++run)
      decoded.insert(decoded.end(), lengths.get()[run], in.get()[run]);
    EXPECT(decoded == expected);
    EXPECT(count[0] == std::unique(decoded.begin(), decoded.end()) - decoded.begin());

    expected = numbers(n, in);
    RUN(cub::DeviceMergeSort::StableSortKeys, in.get(), n, by_sixteens{});
    std::stable_sort(expected.begin(), expected.end(), by_sixteens{});
    EXPECT(same(expected, in));
  }
}

struct third {
  __host__ __device__ int operator()(int x) const { return x / 3; }
};

TEST(transformed_inputs_and_reductions_by_key) {
  const int n = 100;
  const test::array<int> in(n), keys(n), sums(n), count{1};
  const std::vector<int> values = numbers(n, in);
  RUN(cub::DeviceReduce::TransformReduce, in.get(), sums.get(), n, larger{}, third{}, -1000);
  EXPECT_EQ(sums[0], *std::max_element(values.begin(), values.end()) / 3);
#if CUB_VERSION < 300000  // which dropped its iterators
  const cub::TransformInputIterator<int, third, cub::CountingInputIterator<int>> thirds{{6}, {}};
  RUN(cub::DeviceReduce::ReduceByKey, thirds + 1, keys.get(), in.get(), sums.get(), count.get(), cub::Sum{}, n);
  EXPECT(count[0] == 34 && keys[1] == 3 && sums[1] == values[2] + values[3] + values[4]);
#endif
}
