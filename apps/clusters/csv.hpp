// Cells from a CSV file, and clusters to one. Every failure is a std::runtime_error that names the file and the cause.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "cells.hpp"

namespace clusters {

/// The rows of a file, in its order. An error in a row names its line. `warn` is told if the file as a whole looks
/// spoilt.
std::vector<cell> read_cells(const std::string& path, const std::function<void(const char*)>& warn = {});

/// Writes all of the file or none of it. With an empty path, writes to standard output.
void write_clusters(const std::string& path, std::span<const cell> cells, std::span<const cluster> clusters);

}  // namespace clusters
