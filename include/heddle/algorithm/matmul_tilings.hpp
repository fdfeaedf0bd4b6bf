// The tile sizes of `matmul`, for each back end and size of element.
#pragma once

#include <cstdint>
#include <heddle/core/range.hpp>
#include <heddle/core/registry.hpp>

namespace heddle::detail::matrix {

/// A group of `Items` has `M` by `N` sums, and `Stages` times `K` terms in local memory.
template <std::size_t M, std::size_t N, std::size_t K, std::size_t Stages, std::uint32_t Items,
          std::uint32_t Occupancy = 1>
struct tiling {
  static constexpr std::size_t rows = M, columns = N, terms = K, stages = Stages;
  static constexpr std::uint32_t items = Items, occupancy = Occupancy;

  static range<2> tiles(const range<2>& product) { return {ceil_div(product[0], M), ceil_div(product[1], N)}; }

  /// Whether over a third of the device's time would go to padding, or be spent idle.
  static bool is_wasteful(const range<2>& product, std::size_t compute_units) {
    return 3 * product.size() < 2 * ceil_div(tiles(product).size(), compute_units) * compute_units * M * N;
  }
};

/// From the largest. A product takes the first that fits the device's local memory and keeps it busy, or else the last.
template <class... Tilings>
struct tilings {};

template <class Launcher, class T>
constexpr auto tilings_for(std::type_identity<Launcher>, T /*element*/) {
  return tilings<tiling<64, 64, 16, 2, 256>>{};
}

template <class T>
constexpr auto tilings_for(std::type_identity<cpu::launcher>, T) {
  constexpr std::size_t side = sizeof(T) == 8 ? 128 : 256;
  return tilings<tiling<side, side, 96, 1, 32>, tiling<64, 64, 64, 1, 32>>{};
}

/// The first for 16 bits has the shape that Hopper's warp-group instructions need.
template <class Launcher, class T>
  requires(Launcher::name == "cuda")
constexpr auto tilings_for(std::type_identity<Launcher>, T) {
  if constexpr (sizeof(T) == 1) {
    return tilings<tiling<128, 128, 64, 3, 128>, tiling<64, 64, 64, 3, 128>>{};
  } else if constexpr (sizeof(T) == 2) {
    return tilings<tiling<128, 128, 64, 3, 256, 2>, tiling<128, 128, 32, 3, 128>, tiling<64, 64, 32, 3, 128>>{};
  } else if constexpr (sizeof(T) == 4) {
    return tilings<tiling<128, 128, 32, 3, 128, 2>, tiling<64, 64, 16, 3, 128>>{};
  } else {
    return tilings<tiling<64, 64, 16, 3, 128>>{};
  }
}

}  // namespace heddle::detail::matrix
