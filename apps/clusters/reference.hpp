// Events to try the kernels on, and a serial answer to hold theirs against.
#pragma once

#include <span>

#include "cells.hpp"

namespace clusters {

/// Short tracks in `modules` modules, most of which get about a dozen cells. Unsorted, and with repeats.
std::vector<cell> generate_event(std::uint32_t modules, std::uint64_t seed);

/// One cluster: a square spiral, one cell wide.
std::vector<cell> generate_spiral(std::uint64_t module, std::uint32_t length);

/// The clusters of sorted and merged cells.
std::vector<cluster> flood_fill(std::span<const cell> cells);

/// Throws a std::runtime_error that names the first difference beyond rounding.
void require_same(std::span<const cluster> found, std::span<const cluster> expected);

}  // namespace clusters
