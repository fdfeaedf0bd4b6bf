// Linked into the driver's programs, whose kernels exist for the CPU alone: hides the GPUs that heddle was built for.
#include "host/backend.hpp"

namespace {

[[gnu::constructor(101)]] void offer_only_the_cpu() { heddle::detail::sole_device = heddle::detail::cpu_device; }

}  // namespace
