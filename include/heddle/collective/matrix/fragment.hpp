// A fragment is one item's share of a matrix tile: the elements where some of its rows cross some of its columns. Every
// matrix unit deals its tiles out that way, so loads and stores are written once, over a description of the two axes.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/core/number.hpp>
#include <heddle/core/view.hpp>

// A GPU keeps a fragment in registers only if every loop over it is unrolled. A CPU vectorises those loops instead, and
// its compilers would take several times as long if they unrolled them first.
#if defined(__clang__) || defined(HEDDLE_DETAIL_DEVICE_PASS)
#define HEDDLE_DETAIL_ROLLED _Pragma("unroll 1")
#else
#define HEDDLE_DETAIL_ROLLED HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 1")
#endif
#ifdef HEDDLE_DETAIL_DEVICE_PASS
#define HEDDLE_DETAIL_UNROLL_ON_GPU HEDDLE_UNROLL
#else
#define HEDDLE_DETAIL_UNROLL_ON_GPU HEDDLE_DETAIL_ROLLED
#endif

namespace heddle::detail::matrix {

/// Tiles are padded with zeros to blocks of this many rows and columns.
inline constexpr std::uint32_t block = 16;

/// Deals out an axis in runs of `Run` indices, in turn to `Lanes` lanes that lie `Step` apart.
template <std::uint32_t Run, std::uint32_t Lanes, std::uint32_t Step, std::uint32_t Block = block>
struct spread {
  static constexpr std::uint32_t run = Run, lanes = Lanes, block = Block;

  HEDDLE_DETAIL_FN static constexpr std::uint32_t first(std::uint32_t item) { return item / Step % Lanes * Run; }
  HEDDLE_DETAIL_FN static constexpr std::uint32_t offset(std::uint32_t i) { return i / Run * Run * Lanes + i % Run; }
};

/// Every lane has the whole axis, which is padded to runs.
template <std::uint32_t Run>
using replicated = spread<Run, 1, 1, Run>;

/// `Extent` indices. Their blocks go in turn to `Parts` sub-groups that lie `Step` items apart, and there to the lanes.
template <class Spread, std::uint32_t Extent, std::uint32_t Parts = 1, std::uint32_t Step = 1>
struct axis {
  static constexpr std::uint32_t extent = Extent, parts = Parts, run = Spread::run;
  static constexpr std::uint32_t blocks = ceil_div(Extent, Spread::block* Parts);  ///< of one sub-group
  static constexpr std::uint32_t padded = blocks * Spread::block * Parts;
  static constexpr std::uint32_t per_block = Spread::block / Spread::lanes;
  static constexpr std::uint32_t count = blocks * per_block;  ///< of one item

  /// The same blocks for each sub-group, dealt out to its lanes in another way.
  template <class Other>
  using respread = axis<Other, Extent, Parts, Step>;

  HEDDLE_DETAIL_FN static constexpr std::uint32_t block_start(std::uint32_t item, std::uint32_t b) {
    return (b * Parts + item / Step % Parts) * Spread::block;
  }
  /// The item's i-th index.
  HEDDLE_DETAIL_FN static constexpr std::uint32_t at(std::uint32_t item, std::uint32_t i) {
    if constexpr (count == padded) return i;
    else return block_start(item, i / per_block) + Spread::first(item) + Spread::offset(i % per_block);
  }
};

/// Elements in the padding start as zeros, and only a product ever changes them.
template <class T, class Rows, class Columns>
struct fragment {
  using value_type = T;
  using rows = Rows;
  using columns = Columns;

  T values[Rows::count][Columns::count]{};

  /// Calls `f(element, row, column)` for each that is not padding.
  template <class F>
  HEDDLE_DETAIL_FN void for_each(std::uint32_t item, F&& f) {
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t i = 0; i < Rows::count; ++i) {
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t j = 0; j < Columns::count; ++j) {
        const std::uint32_t row = Rows::at(item, i), column = Columns::at(item, j);
        constexpr bool has_padding = Rows::padded != Rows::extent || Columns::padded != Columns::extent;
        if (!has_padding || (row < Rows::extent && column < Columns::extent)) f(values[i][j], row, column);
      }
    }
  }

  /// Sets the elements of the item's fragment to those of another one of the same shape.
  template <class Other>
  HEDDLE_DETAIL_FN void assign(const fragment<Other, Rows, Columns>& other) {
    if constexpr (std::same_as<Other, T>) {
      if (this == &other) return;
    }
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t i = 0; i < Rows::count; ++i) {
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t j = 0; j < Columns::count; ++j) values[i][j] = static_cast<T>(other.values[i][j]);
    }
  }

  /// Neighbouring elements of a row as an instruction's operand.
  template <class Operand>
  HEDDLE_DETAIL_FN Operand packed(std::uint32_t i, std::uint32_t first) const {
    Operand operand;
    __builtin_memcpy(&operand, &values[i][first], sizeof operand);
    return operand;
  }
};

/// The rows in memory that a tile lies on. A tile that reaches over the edge of a view has fewer.
template <class T>
struct window {
  using element_type = T;
  static constexpr std::uint32_t chunk = 16 / sizeof(T);  ///< the most elements that one access may take

  T* data;
  std::size_t stride;
  std::uint32_t rows, columns;

  HEDDLE_DETAIL_FN T* at(std::uint32_t row, std::uint32_t column) const { return data + row * stride + column; }
  /// Whether each row starts at a multiple of `bytes`.
  HEDDLE_DETAIL_FN bool is_aligned(std::size_t bytes) const {
    return (reinterpret_cast<std::uintptr_t>(data) | stride * sizeof(T)) % bytes == 0;
  }
};

/// The part of `whole` that a tile of `rows` by `columns` at `origin` covers.
template <class T>
HEDDLE_DETAIL_FN window<T> clip(const view<T, 2>& whole, const id<2>& origin, std::size_t rows, std::size_t columns) {
  if (!whole.contains(origin)) return {whole.data(), whole.stride(0), 0, 0};
  return {whole.data() + origin[0] * whole.stride(0) + origin[1], whole.stride(0),
          static_cast<std::uint32_t>(lesser(rows, whole.extent(0) - origin[0])),
          static_cast<std::uint32_t>(lesser(columns, whole.extent(1) - origin[1]))};
}

/// What one access moves.
template <class T, std::uint32_t Count>
struct alignas(Count * sizeof(T)) packet {
  static constexpr std::uint32_t count = Count;

  T values[Count];
};

/// Calls `move(packet in memory, i, j)` for the item's elements that lie in `memory`, whose rows are the fragment's
/// columns if `Transposed`. A packet has several elements where the whole tile is there and aligned.
template <class Fragment, bool Transposed, class Memory, class Move>
HEDDLE_DETAIL_FN void for_each_packet(std::uint32_t item, const Memory& memory, const Move& move) {
  using down = std::conditional_t<Transposed, typename Fragment::columns, typename Fragment::rows>;
  using along = std::conditional_t<Transposed, typename Fragment::rows, typename Fragment::columns>;
  using element = typename Memory::element_type;
  const auto walk = [&]<std::uint32_t Count>(std::integral_constant<std::uint32_t, Count>, auto is_inside) {
    using plain = packet<std::remove_const_t<element>, Count>;
    using unit = std::conditional_t<std::is_const_v<element>, const plain, plain>;
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t i = 0; i < down::count; ++i) {
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t j = 0; j < along::count; j += Count) {
        const std::uint32_t row = down::at(item, i), column = along::at(item, j);
        if (is_inside || (row < memory.rows && column < memory.columns)) {
          move(*reinterpret_cast<unit*>(memory.at(row, column)), Transposed ? j : i, Transposed ? i : j);
        }
      }
    }
  };
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  constexpr std::uint32_t count = lesser<std::uint32_t>(along::run, Memory::chunk);
#else
  constexpr std::uint32_t count = 1;
#endif
  const bool is_inside = memory.rows >= down::padded && memory.columns >= along::padded;
  if (is_inside && (count == 1 || memory.is_aligned(count * sizeof(element)))) {
    walk(std::integral_constant<std::uint32_t, count>{}, std::true_type{});
  } else {
    walk(std::integral_constant<std::uint32_t, 1>{}, std::false_type{});
  }
}

/// Elements outside `memory` become zeros.
template <bool Transposed, class Fragment, class Memory>
HEDDLE_DETAIL_FN void load(std::uint32_t item, Fragment& to, const Memory& memory) {
  using T = typename Fragment::value_type;
  if ((Transposed ? memory.columns : memory.rows) < Fragment::rows::extent ||
      (Transposed ? memory.rows : memory.columns) < Fragment::columns::extent) {
    to = {};
  }
  for_each_packet<Fragment, Transposed>(item, memory, [&](auto from, std::uint32_t i, std::uint32_t j) {
    if constexpr (!Transposed && from.count > 1 && std::same_as<decltype(from), packet<T, from.count>>) {
      __builtin_memcpy(static_cast<void*>(&to.values[i][j]), &from, sizeof from);  // narrow elements stay packed
    } else {
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t k = 0; k < from.count; ++k) {
        to.values[Transposed ? i + k : i][Transposed ? j : j + k] = static_cast<T>(from.values[k]);
      }
    }
  });
}

template <bool Transposed, class Fragment, class Memory>
HEDDLE_DETAIL_FN void store(std::uint32_t item, const Fragment& from, const Memory& memory) {
  using T = typename Memory::element_type;
  for_each_packet<Fragment, Transposed>(item, memory, [&]<class Packet>(Packet& to, std::uint32_t i, std::uint32_t j) {
    Packet whole;
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t k = 0; k < Packet::count; ++k) {
      whole.values[k] = static_cast<T>(from.values[Transposed ? i + k : i][Transposed ? j : j + k]);
    }
    to = whole;
  });
}

}  // namespace heddle::detail::matrix
