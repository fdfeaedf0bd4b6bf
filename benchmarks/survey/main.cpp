// Times each problem of the survey on the CPU, under heddle and under DPC++.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "harness.hpp"
#include "problems.hpp"

namespace bench {
namespace {

struct input_arrays {
  std::vector<float> reals = random_floats(survey::real_count);
  std::vector<int> offsets{0}, columns;

  input_arrays() {
    for (int row = 0; row < survey::row_count; ++row) {
      for (int left = 4 + static_cast<int>(60 * reals[row] * reals[row]); left > 0; --left) {
        columns.push_back((row + static_cast<int>(2000 * reals[columns.size()])) % survey::row_count);
      }
      offsets.push_back(static_cast<int>(columns.size()));
    }
  }
};

bool agree(const std::vector<float>& ours, const std::vector<float>& theirs, float tolerance) {
  const auto [least, most] = std::ranges::minmax(theirs);
  const float largest = std::max(-least, most);
  const auto near = [&](float x, float y) { return std::abs(x - y) <= tolerance * largest; };
  return largest > 0 && std::ranges::equal(ours, theirs, near);
}

void compare(contest& c, const survey::problem& ours, const survey::problem& theirs) {
  static const input_arrays arrays;
  const survey::input in{arrays.reals.data(), arrays.offsets.data(), arrays.columns.data()};
  std::vector<float> result(ours.result_size), expected(ours.result_size);
  theirs.solve(in, expected.data());
  const referee judge{.before_check = [] {},
                      .before_call = [&] { std::ranges::fill(result, 0.F); },
                      .agrees = [&] { return agree(result, expected, ours.tolerance); }};
  c.race({{"dpcpp", [&] { theirs.solve(in, result.data()); }}, {"heddle", [&] { ours.solve(in, result.data()); }}},
         judge);
}

}  // namespace

void add_benchmarks() {
  void* const library = dlopen(BENCH_DPCPP_LIBRARY, RTLD_NOW);
  if (!library) {
    std::fprintf(stderr, "DPC++ is absent: %s\n", dlerror());
    std::exit(2);
  }
  const auto& ours = *survey::survey_problems();
  const auto& theirs = *reinterpret_cast<decltype(&survey::survey_problems)>(dlsym(library, "survey_problems"))();
  for (std::size_t i = 0; i < ours.size(); ++i) {
    add(ours[i].name, [&, i](contest& c) { compare(c, ours[i], theirs[i]); }, 11);
  }
}

}  // namespace bench
