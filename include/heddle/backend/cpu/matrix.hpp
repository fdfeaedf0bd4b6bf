// Matrix tiles in the group form on a CPU. One call holds a whole tile, so a load is what a BLAS calls packing, and a
// product is its kernel: a block of sums stays in vector registers while all the terms pass.
#pragma once

#include <heddle/backend/cpu/isa.hpp>
#include <heddle/backend/cpu/loops/backend.hpp>
#include <heddle/collective/matrix/unit.hpp>
#include <numeric>

namespace heddle::detail::cpu {

/// `sums += a * b`. The terms of a row of `a` lie together, and so do 16 columns of `b`.
struct product_shape {
  std::uint32_t rows, columns, terms;
  std::uint32_t a_pitch, b_pitch;
  std::uint32_t b_block_step;  ///< from 16 columns to the next
};

#ifndef HEDDLE_DETAIL_DEVICE_PASS
template <class Sum, product_shape Shape>
struct tile_product {
  template <isa Isa, class Left, class Right>
  HEDDLE_DETAIL_FN static void execute(Sum* sums, const Left* a, const Right* b) {
    if constexpr (std::same_as<Left, Sum>) {
      in_registers<Isa>::multiply(sums, a, b);
    } else {
      alignas(64) number wide_a[Shape.rows * Shape.a_pitch], wide_b[b_size];
      for (std::size_t i = 0; i < Shape.rows * Shape.a_pitch; ++i) wide_a[i] = static_cast<number>(+a[i]);
      for (std::size_t i = 0; i < b_size; ++i) wide_b[i] = static_cast<number>(+b[i]);
      in_registers<Isa>::multiply(sums, wide_a, wide_b);
    }
  }

private:
  using number = matrix::plain_sum_of<Sum>;
  static constexpr std::size_t b_size = std::size_t{Shape.terms} * Shape.columns;

  template <isa Isa>
  struct in_registers {
#if defined(__AVX512F__)
    static constexpr std::uint32_t vector_bytes = 64;
#elif defined(__AVX__)
    static constexpr std::uint32_t vector_bytes = Isa == isa::avx512 ? 64 : 32;
#else
    static constexpr std::uint32_t vector_bytes = Isa == isa::avx512 ? 64 : Isa == isa::avx2 ? 32 : 16;
#endif
#ifdef __x86_64__
    static constexpr std::uint32_t registers = vector_bytes == 64 ? 32 : 16;
#else
    static constexpr std::uint32_t registers = 32;
#endif
    static constexpr std::uint32_t lanes = vector_bytes / sizeof(number);
    // Three quarters of the registers hold sums. The rest take a row of b and an element of a.
    static constexpr std::uint32_t wide = std::gcd(Shape.columns / lanes, registers / 8);
    static constexpr std::uint32_t high = lesser(registers * 3 / 4 / wide, wide == 1 ? 8 : 12);

    HEDDLE_DETAIL_FN static void multiply(Sum* sums, const number* a, const number* b) {
      for (std::size_t j = 0; j < Shape.columns; j += wide * lanes) {
        std::size_t i = 0;
        for (; i + high <= Shape.rows; i += high) multiply_block<high>(sums, a, b, i, j);
        if constexpr (Shape.rows % high != 0) multiply_block<Shape.rows % high>(sums, a, b, i, j);
      }
    }

    template <std::uint32_t High>
    HEDDLE_DETAIL_FN static void multiply_block(Sum* sums, const number* a, const number* b, std::size_t row,
                                                std::size_t column) {
      typedef number vector __attribute__((vector_size(vector_bytes)));  // NOLINT(*-using): g++ 12 would drop the size
      const auto offset = [](std::size_t j) { return j / matrix::block * Shape.b_block_step + j % matrix::block; };
      sums += row * Shape.columns + column;
      a += row * Shape.a_pitch;
      b += offset(column);
      vector held[High][wide];
      HEDDLE_UNROLL
      for (std::size_t i = 0; i < High; ++i) {
        HEDDLE_UNROLL
        for (std::size_t j = 0; j < wide; ++j) {
          vector sum;
          __builtin_memcpy(&sum, sums + i * Shape.columns + j * lanes, sizeof sum);
          held[i][j] = sum;
        }
      }
      for (std::size_t k = 0; k < Shape.terms; ++k) {
        vector right[wide];
        HEDDLE_UNROLL
        for (std::size_t j = 0; j < wide; ++j) {
          vector term;
          __builtin_memcpy(&term, b + k * Shape.b_pitch + offset(j * lanes), sizeof term);
          right[j] = term;
        }
        HEDDLE_UNROLL
        for (std::size_t i = 0; i < High; ++i) {
          HEDDLE_UNROLL
          for (std::size_t j = 0; j < wide; ++j) held[i][j] += a[i * Shape.a_pitch + k] * right[j];
        }
      }
      HEDDLE_UNROLL
      for (std::size_t i = 0; i < High; ++i) {
        HEDDLE_UNROLL
        for (std::size_t j = 0; j < wide; ++j) {
          const vector sum = held[i][j];
          __builtin_memcpy(sums + i * Shape.columns + j * lanes, &sum, sizeof sum);
        }
      }
    }
  };
};
#endif

/// A function of its own for each instruction set, so that its registers are its own too.
template <product_shape Shape, class Sum, class Left, class Right>
HEDDLE_DETAIL_FN void multiply_tiles([[maybe_unused]] Sum* sums, [[maybe_unused]] const Left* a,
                                     [[maybe_unused]] const Right* b) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
  static const auto entry = best_entry<tile_product<Sum, Shape>, Sum*, const Left*, const Right*>();
  entry(sums, a, b);
#endif
}

struct vector_unit {
  using a_rows = matrix::spread<1, 1, 1, 1>;
  using b_columns = matrix::spread<1, 1, 1>;
  using terms = a_rows;

  template <class Sums, class A, class B>
  HEDDLE_DETAIL_FN static void multiply(Sums& sums, const A& a, const B& b) {
    constexpr std::uint32_t columns = B::columns::count, count = A::columns::count;
    multiply_tiles<product_shape{A::rows::count, columns, count, count, columns, matrix::block}>(
        reinterpret_cast<typename Sums::value_type*>(&sums), reinterpret_cast<const typename A::value_type*>(&a),
        reinterpret_cast<const typename B::value_type*>(&b));
  }
};

}  // namespace heddle::detail::cpu

template <std::uint32_t Width>
struct heddle::detail::matrix::tiles_of<heddle::detail::cpu::loop_backend<Width>> : plain_tiles<Width> {
  template <class Sum>
  using sum_rows = cpu::vector_unit::a_rows;
  template <class Sum>
  using sum_columns = cpu::vector_unit::b_columns;
  template <class T>
  using unit = cpu::vector_unit;

  template <class T, bool IsLeft, std::uint32_t Rows, std::uint32_t Columns>
  using staging = staged<T, Rows, Columns, IsLeft ? Columns : block>;

  template <class Sums, class A, class B>
  HEDDLE_DETAIL_FN static void multiply_staged(std::uint32_t, Sums& sums, const A& a, const B& b) {
    cpu::multiply_tiles<cpu::product_shape{A::rows, B::columns, A::columns, A::pitch, B::pitch, B::rows * B::pitch}>(
        reinterpret_cast<typename Sums::value_type*>(&sums), a.data, b.data);
  }
};
