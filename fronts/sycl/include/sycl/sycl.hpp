// SYCL 2020 on heddle's CPU back end, for an ordinary C++20 compiler. docs/sycl-front.md says what it covers.
#pragma once

#ifdef __SYCL_DEVICE_ONLY__
#error "heddle: this <sycl/sycl.hpp> is for an ordinary compiler; a SYCL compiler has its own"
#endif

// Programs lean on what DPC++ happens to include.
#include <array>
#include <atomic>
#include <bitset>
#include <cassert>
#include <cfenv>
#include <cfloat>
#include <climits>
#include <complex>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <unordered_map>
#include <variant>

#include <sycl/core/hide_macros.hpp>

#include <sycl/core/device_copyable.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#include <sycl/host/accessor.hpp>
#include <sycl/host/kernel_bundle.hpp>
#include <sycl/host/unsupported.hpp>
#include <sycl/host/usm.hpp>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/kernel/local_accessor.hpp>
#include <sycl/kernel/stream.hpp>
#include <sycl/legacy.hpp>
#include <sycl/numeric/aliases.hpp>
#include <sycl/numeric/geometric.hpp>
#include <sycl/numeric/integer.hpp>
#include <sycl/numeric/relational.hpp>

HEDDLE_DETAIL_SYCL_EACH_HIDDEN(pop_macro)

#ifndef SYCL_IMPLEMENTATION_HEDDLE  // heddle-c++ and the CMake targets predefine these two, as a SYCL compiler does
#define SYCL_IMPLEMENTATION_HEDDLE 1
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_FEATURE_SET_REDUCED 1
#define SYCL_DEVICE_COPYABLE 1
#define SYCL_EXTERNAL

namespace sycl {

using std::bit_cast;

}  // namespace sycl
