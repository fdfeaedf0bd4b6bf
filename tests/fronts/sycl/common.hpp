// These tests are plain SYCL, and CI also runs them under DPC++. Only heddle.cpp and bugs.cpp are for heddle alone.
#pragma once

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

inline void rethrow_first(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

struct sycl_test : testing::Test {
  template <class T>
  using shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

  template <class T>
  shared<T> make(std::size_t count, T value = {}) {
    return shared<T>(count, value, q);
  }
  shared<int> random_ints(std::size_t count, int low, int high) {
    auto values = make<int>(count);
    for (int& value : values) value = std::uniform_int_distribution{low, high}(random);
    return values;
  }

  void TearDown() override { q.wait_and_throw(); }

  sycl::queue q{rethrow_first};
  std::mt19937 random{18};
};

/// The code of the sycl::exception that `f()` throws.
template <class F>
std::error_code code_of(const F& f) {
  try {
    f();
  } catch (const sycl::exception& e) {
    return e.code();
  }
  return sycl::errc::success;
}
