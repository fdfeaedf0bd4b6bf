#pragma once

#include <heddle/host.hpp>

#include "cells.hpp"

namespace clusters {

/// `sort_and_merge` on a device. It waits once, for the number of cells, and holds at most two copies of them.
heddle::buffer<cell> sort_and_merge(const heddle::queue& q, heddle::buffer<cell> cells);

}  // namespace clusters
