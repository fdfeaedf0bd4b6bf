// SYCL 1.2.1's name for the header, and its namespace.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
}
