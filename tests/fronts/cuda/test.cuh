// The programs of this folder are plain CUDA, and pass under nvcc too: a GPU is the reference.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>
#include <vector>

namespace test {

struct test_case {
  const char* name;
  void (*run)();
};

inline std::vector<test_case> cases;
inline int failures = 0;

inline void expect(bool holds, const char* text, int line, double actual = 0, double expected = 0) {
  if (!holds && ++failures < 60) std::printf("line %d: %s fails: %.17g against %.17g\n", line, text, actual, expected);
}

/// Zeroed memory for kernels. The host's accesses wait for them.
template <class T>
class array {
public:
  explicit array(size_t size) {
    cudaMallocManaged(&data_, size * sizeof(T));
    cudaMemset(data_, 0, size * sizeof(T));
  }
  array(const array&) = delete;
  ~array() { cudaFree(data_); }

  T* get() const { return data_; }
  T& operator[](size_t i) const {
    const cudaError_t error = cudaDeviceSynchronize();
    expect(error == cudaSuccess, cudaGetErrorString(error), 0);
    return data_[i];
  }

private:
  T* data_ = nullptr;
};

}  // namespace test

#define TEST(name)                                                                  \
  void name();                                                                      \
  static const bool name##_is_known = (test::cases.push_back({#name, name}), true); \
  void name()

#define EXPECT(...) test::expect(__VA_ARGS__, #__VA_ARGS__, __LINE__)
#define EXPECT_EQ(actual, expected) \
  [](auto a, auto b) { test::expect(a == decltype(a)(b), #actual " == " #expected, __LINE__, a, b); }(actual, expected)

/// Runs the case that is named or, with no name, all whose names do not start with "only_".
int main(int count, char** arguments) {  // NOLINT(misc-definitions-in-headers)
  int ran = 0;
  for (const test::test_case& c : test::cases) {
    if (count > 1 ? std::strcmp(c.name, arguments[1]) != 0 : std::strncmp(c.name, "only_", 5) == 0) continue;
    const int before = test::failures;
    c.run();
    ++ran;
    if (count == 1) EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    if (test::failures != before) std::printf("%s FAILED\n", c.name);
  }
  std::printf("%d cases, %d failures\n", ran, test::failures);
  return ran != 0 && test::failures == 0 ? 0 : 1;
}
