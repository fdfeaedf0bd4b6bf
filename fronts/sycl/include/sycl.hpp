// DPC++ finds the header by this name too.
#pragma once

#include <sycl/sycl.hpp>
