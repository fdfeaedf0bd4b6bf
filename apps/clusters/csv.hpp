// Cells from a CSV file, and clusters to one. Every failure is a std::runtime_error that names the file and the cause.
#pragma once

#include <span>
#include <string>

#include "cells.hpp"

namespace clusters {

/// The rows of a file, in its order. An error in a row names its line.
std::vector<cell> read_cells(const std::string& path);

/// Whether there are ids of 17 digits or more, and all ids have only zeros after the 15 that a spreadsheet keeps.
bool ids_look_rounded(std::span<const cell> cells);

/// Writes all of the file or none of it. With an empty path, writes to standard output.
void write_clusters(const std::string& path, std::span<const cell> cells, std::span<const cluster> clusters);

}  // namespace clusters
