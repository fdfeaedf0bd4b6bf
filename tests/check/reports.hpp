// What the tests of the checker's reports share.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <heddle/heddle.hpp>

namespace test {

/// All that `f(q)` and a wait after it throw; empty if nothing.
template <class F>
std::string report_of(const F& f) {
  const heddle::queue q;
  std::string report;
  for (const bool has_run : {false, true}) {
    try {
      if (has_run) q.wait();
      else f(q);
    } catch (const heddle::error& e) {
      report += e.what() + std::string{"\n"};
    }
  }
  return report;
}

/// "file.cpp:12\n", for the line so many below the caller's.
inline std::string line(int below, const char* file = __builtin_FILE(), int number = __builtin_LINE()) {
  return std::filesystem::path{file}.filename().string() + ':' + std::to_string(number + below) + '\n';
}

/// Passes if `report` holds all `phrases`, in their order.
inline testing::AssertionResult says(const std::string& report, std::initializer_list<std::string> phrases) {
  std::size_t at = 0;
  for (const std::string& phrase : phrases) {
    at = report.find(phrase, at);
    if (at == std::string::npos)
      return testing::AssertionFailure() << "no \"" << phrase << "\" in its place in: " << report;
  }
  return testing::AssertionSuccess();
}

inline heddle::buffer<int> zeros(const heddle::queue& q, std::size_t n,
                                 heddle::memory_kind kind = heddle::memory_kind::device) {
  heddle::buffer<int> data{q, n, kind};
  q.fill(data, 0);
  q.wait();
  return data;
}

}  // namespace test
