// CUB's ways to move a tile of `Each` values for each thread of a block: loads, stores, exchanges and sorting.
#pragma once

#include <heddle_cuda/cub/basics.h>

namespace cub {
namespace detail {

// Where in the tile a thread's value `i` belongs.

template <int Each>
struct blocked {
  int thread;
  HEDDLE_CUDA_DEVICE int operator()(int i) const { return thread * Each + i; }
};
template <int Threads>
struct striped {
  int thread;
  HEDDLE_CUDA_DEVICE int operator()(int i) const { return i * Threads + thread; }
};
template <int Each>
struct warp_striped {
  int thread;
  HEDDLE_CUDA_DEVICE int operator()(int i) const { return thread / 32 * 32 * Each + i * 32 + thread % 32; }
};

HEDDLE_CUDA_DEVICE int thread() { return __heddle::thread_rank(); }

template <class Layout, class In, class T, int Each>
HEDDLE_CUDA_DEVICE void load(Layout place, In tile, T (&values)[Each], int valid = INT_MAX) {
  for (int i = 0; i < Each; ++i) {
    if (place(i) < valid) values[i] = tile[place(i)];
  }
}
template <class Layout, class In, class T, int Each, class Default>
HEDDLE_CUDA_DEVICE void load(Layout place, In tile, T (&values)[Each], int valid, Default beyond) {
  for (T& value : values) value = beyond;
  load(place, tile, values, valid);
}
template <class Layout, class Out, class T, int Each>
HEDDLE_CUDA_DEVICE void store(Layout place, Out tile, T (&values)[Each], int valid = INT_MAX) {
  for (int i = 0; i < Each; ++i) {
    if (place(i) < valid) tile[place(i)] = values[i];
  }
}

}  // namespace detail

#define HEDDLE_CUDA_CUB_DIRECT(name, verb, layout, ...)                                         \
  template <__VA_ARGS__ class Iterator, class T, int Each, class... Bounds>                     \
  HEDDLE_CUDA_DEVICE void name(int thread, Iterator tile, T(&values)[Each], Bounds... bounds) { \
    detail::verb(detail::layout{thread}, tile, values, bounds...);                              \
  }
HEDDLE_CUDA_CUB_DIRECT(LoadDirectBlocked, load, blocked<Each>, )
HEDDLE_CUDA_CUB_DIRECT(LoadDirectStriped, load, striped<Threads>, int Threads, )
HEDDLE_CUDA_CUB_DIRECT(LoadDirectWarpStriped, load, warp_striped<Each>, )
HEDDLE_CUDA_CUB_DIRECT(StoreDirectBlocked, store, blocked<Each>, )
HEDDLE_CUDA_CUB_DIRECT(StoreDirectStriped, store, striped<Threads>, int Threads, )
HEDDLE_CUDA_CUB_DIRECT(StoreDirectWarpStriped, store, warp_striped<Each>, )

// The transposing algorithms only make a GPU's accesses consecutive. Threads end up with the same values without.
#define HEDDLE_CUDA_CUB_TRANSFER(Verb, VERB)                                                                        \
  enum Block##Verb##Algorithm{BLOCK_##VERB##_DIRECT,         BLOCK_##VERB##_STRIPED,                                \
                              BLOCK_##VERB##_VECTORIZE,      BLOCK_##VERB##_TRANSPOSE,                              \
                              BLOCK_##VERB##_WARP_TRANSPOSE, BLOCK_##VERB##_WARP_TRANSPOSE_TIMESLICED};             \
  template <class T, int X, int Each, Block##Verb##Algorithm How = BLOCK_##VERB##_DIRECT, int Y = 1, int Z = 1,     \
            int = 0>                                                                                                \
  struct Block##Verb : detail::with_storage<NullType> {                                                             \
    using with_storage::with_storage;                                                                               \
    template <class Iterator, class... Bounds>                                                                      \
    HEDDLE_CUDA_DEVICE void Verb(Iterator tile, T (&values)[Each], Bounds... bounds) {                              \
      if (How == BLOCK_##VERB##_STRIPED) Verb##DirectStriped<X * Y * Z>(detail::thread(), tile, values, bounds...); \
      else Verb##DirectBlocked(detail::thread(), tile, values, bounds...);                                          \
    }                                                                                                               \
  };
HEDDLE_CUDA_CUB_TRANSFER(Load, LOAD)
HEDDLE_CUDA_CUB_TRANSFER(Store, STORE)

template <class T, int X, int Each, bool = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public detail::with_storage<detail::slots<T, X * Y * Z * Each>, Each> {
  using blocked = detail::blocked<Each>;
  using striped = detail::striped<X * Y * Z>;
  using warp_striped = detail::warp_striped<Each>;

public:
  using BlockExchange::with_storage::with_storage;

#define HEDDLE_CUDA_CUB_EXCHANGE(name, From, To)                     \
  template <class U>                                                 \
  HEDDLE_CUDA_DEVICE void name(const T(&in)[Each], U(&out)[Each]) {  \
    exchange(From{detail::thread()}, To{detail::thread()}, in, out); \
  }                                                                  \
  HEDDLE_CUDA_DEVICE void name(T(&values)[Each]) { name(values, values); }
  HEDDLE_CUDA_CUB_EXCHANGE(StripedToBlocked, striped, blocked)
  HEDDLE_CUDA_CUB_EXCHANGE(BlockedToStriped, blocked, striped)
  HEDDLE_CUDA_CUB_EXCHANGE(WarpStripedToBlocked, warp_striped, blocked)
  HEDDLE_CUDA_CUB_EXCHANGE(BlockedToWarpStriped, blocked, warp_striped)

#define HEDDLE_CUDA_CUB_SCATTER(name, To)                                               \
  template <class U, class Rank>                                                        \
  HEDDLE_CUDA_DEVICE void name(const T(&in)[Each], U(&out)[Each], Rank(&ranks)[Each]) { \
    exchange([&](int i) { return ranks[i]; }, To{detail::thread()}, in, out);           \
  }                                                                                     \
  template <class Rank>                                                                 \
  HEDDLE_CUDA_DEVICE void name(T(&values)[Each], Rank(&ranks)[Each]) {                  \
    name(values, values, ranks);                                                        \
  }
  HEDDLE_CUDA_CUB_SCATTER(ScatterToBlocked, blocked)
  HEDDLE_CUDA_CUB_SCATTER(ScatterToStriped, striped)

private:
  template <class From, class To, class U>
  HEDDLE_CUDA_DEVICE void exchange(From from, To to, const T (&in)[Each], U (&out)[Each]) {
    detail::store(from, &this->storage_[0], in);
    __syncthreads();
    detail::load(to, &this->storage_[0], out);
  }
};

template <class T, int X, int Y = 1, int Z = 1, int = 0>
class BlockAdjacentDifference : public detail::with_storage<detail::slots<T, X * Y * Z>> {
public:
  using BlockAdjacentDifference::with_storage::with_storage;

  /// `op(value, its left neighbour)`. The tile's first value has `outside` for that, or else is kept.
  template <int Each, class U, class Op, class... Outside>
  HEDDLE_CUDA_DEVICE void SubtractLeft(T (&in)[Each], U (&out)[Each], Op op, Outside... outside) {
    subtract<-1>(in, out, op, outside...);
  }
  template <int Each, class U, class Op, class... Outside>
  HEDDLE_CUDA_DEVICE void SubtractRight(T (&in)[Each], U (&out)[Each], Op op, Outside... outside) {
    subtract<1>(in, out, op, outside...);
  }

private:
  template <int Step, int Each, class U, class Op, class... Outside>
  HEDDLE_CUDA_DEVICE void subtract(T (&in)[Each], U (&out)[Each], Op op, Outside... outside) {
    constexpr int first = Step > 0 ? 0 : Each - 1, last = Each - 1 - first;
    const int neighbour = detail::thread() + Step;
    this->storage_[detail::thread()] = in[first];
    __syncthreads();
    for (int i = first; i != last; i += Step) out[i] = op(in[i], in[i + Step]);
    if (neighbour >= 0 && neighbour < X * Y * Z) out[last] = op(in[last], this->storage_[neighbour]);
    else if constexpr (sizeof...(outside) != 0) out[last] = op(in[last], T(outside)...);
    else out[last] = in[last];
  }
};

namespace detail {

template <class Record, int Size>
union sort_storage {
  struct {
    unsigned long long bits[Size];
    unsigned short order[Size];
  };
  slots<Record, Size> records;
};

}  // namespace detail

template <class Key, int X, int Each, class Value = NullType, int = 4, bool = true, int = 0, int = 0, int Y = 1,
          int Z = 1>
class BlockRadixSort
    : public detail::with_storage<detail::sort_storage<detail::key_with<Key, Value>, X * Y * Z * Each>> {
  static constexpr int size = X * Y * Z * Each;

public:
  using BlockRadixSort::with_storage::with_storage;

#define HEDDLE_CUDA_CUB_SORT(name, descending, Layout)                                                             \
  HEDDLE_CUDA_DEVICE void name(Key(&keys)[Each], Value(&values)[Each], int begin = 0, int end = 8 * sizeof(Key)) { \
    sort(keys, values, descending, begin, end, Layout{detail::thread()});                                          \
  }                                                                                                                \
  HEDDLE_CUDA_DEVICE void name(Key(&keys)[Each], int begin = 0, int end = 8 * sizeof(Key)) {                       \
    Value none[Each]{};                                                                                            \
    name(keys, none, begin, end);                                                                                  \
  }
  HEDDLE_CUDA_CUB_SORT(Sort, false, detail::blocked<Each>)
  HEDDLE_CUDA_CUB_SORT(SortDescending, true, detail::blocked<Each>)
  HEDDLE_CUDA_CUB_SORT(SortBlockedToStriped, false, detail::striped<X * Y * Z>)
  HEDDLE_CUDA_CUB_SORT(SortDescendingBlockedToStriped, true, detail::striped<X * Y * Z>)

private:
  template <class Layout>
  HEDDLE_CUDA_DEVICE void sort(Key (&keys)[Each], Value (&values)[Each], bool descending, int begin, int end,
                               Layout result) {
    auto& tile = this->storage_;
    const detail::blocked<Each> own{detail::thread()};
    for (int i = 0; i < Each; ++i) {
      tile.bits[own(i)] = detail::radix_bits(keys[i], descending, begin, end);
      tile.order[own(i)] = own(i);
    }
    __heddle::block_sort(tile.order, tile.bits, size);
    int sources[Each];
    detail::load(result, tile.order, sources);
    __syncthreads();
    for (int i = 0; i < Each; ++i) tile.records[own(i)] = {keys[i], values[i]};
    __syncthreads();
    for (int i = 0; i < Each; ++i) {
      keys[i] = tile.records[sources[i]].key;
      if constexpr (!std::is_same_v<Value, NullType>) values[i] = tile.records[sources[i]].value;
    }
  }
};

}  // namespace cub
