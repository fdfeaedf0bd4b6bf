#include <algorithm>
#include <cstdlib>
#include <heddle/backend/cpu/isa.hpp>
#include <heddle/host/error.hpp>

#include "host/text.hpp"

namespace heddle::detail::cpu {
namespace {

isa supported_isa() {
#ifdef __x86_64__
  __builtin_cpu_init();
  // Every processor with these has F16C, BMI1, LZCNT and POPCNT too.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return isa::baseline;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512cd");
  return has_avx512 ? isa::avx512 : isa::avx2;
#else
  return isa::baseline;
#endif
}

isa allowed_isa() {
  const char* const variable = std::getenv("HEDDLE_CPU_ISA");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name.empty() || name == "avx512") return isa::avx512;
  if (name == "avx2") return isa::avx2;
  if (name == "baseline") return isa::baseline;
  throw error{errc::invalid_argument, concat("HEDDLE_CPU_ISA=", name, " is not baseline, avx2 or avx512")};
}

}  // namespace

isa best_isa() {
  static const isa best = std::min(supported_isa(), allowed_isa());
  return best;
}

}  // namespace heddle::detail::cpu
