#include "trial.hpp"

#include <algorithm>
#include <cmath>

#include "harness.hpp"

namespace bench {
namespace {

// A GPU's workloads have gigabytes, so the host handles them in pinned memory and on all its cores.

unsigned random_word(std::uint64_t counter) {  // SplitMix64
  std::uint64_t x = counter * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  return static_cast<unsigned>((x ^ x >> 27) * 0x94d049bb133111eb >> 32);
}

template <class T>
heddle::buffer<T> on_host(const heddle::queue& q, heddle::view<T> result) {
  heddle::buffer<T> copy{q, result.size(), heddle::memory_kind::pinned};
  q.copy(copy, result);
  q.wait();
  return copy;
}

bool agree(heddle::view<const float> found, heddle::view<const float> expected, float tolerance) {
  float largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (const float x : expected) largest = std::max(largest, std::abs(x));
  bool near = true;
#pragma omp parallel for reduction(&& : near)
  for (std::size_t i = 0; i < found.size(); ++i) near = near && std::abs(found[i] - expected[i]) <= tolerance * largest;
  return near;
}

}  // namespace

std::size_t trial::size(std::size_t on_cpu, std::size_t on_gpu) const {
  const std::string backend = q_.get_device().info().backend;
  return backend == "cuda" || backend == "hip" ? on_gpu : on_cpu;
}

template <class T, class Make>
heddle::view<const T> trial::random_input(std::size_t count, std::vector<heddle::buffer<T>>& among, Make make) {
  heddle::buffer<T> staged{q_, count, heddle::memory_kind::pinned};
  const std::uint64_t stream = std::uint64_t{++seed_} << 40;
  T* const values = staged.data();
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) values[i] = make(random_word(stream + i));
  return among.emplace_back(q_.upload(staged.view()));
}

heddle::view<const float> trial::random_floats(std::size_t count) {
  return random_input(count, float_inputs_, [](unsigned word) { return static_cast<float>(word >> 8) * 0x1p-24F; });
}

heddle::view<const float> trial::small_integers(std::size_t count) {
  return random_input(count, float_inputs_, [](unsigned word) { return static_cast<float>(word % 5) - 2; });
}

heddle::view<const unsigned> trial::random_words(std::size_t count) {
  return random_input(count, word_inputs_, [](unsigned word) { return word; });
}

heddle::view<float> trial::float_result(std::size_t count, float tolerance) {
  tolerance_ = tolerance;
  return floats_ = heddle::buffer<float>{q_, count};
}

heddle::view<unsigned> trial::word_result(std::size_t count, tidier tidy) {
  tidy_ = std::move(tidy);
  return words_ = heddle::buffer<unsigned>{q_, count};
}

void trial::fill_result(int value) {
  q_.fill(floats_.view(), static_cast<float>(value));
  q_.fill(words_.view(), static_cast<unsigned>(value));
  q_.wait();
}

bool trial::result_agrees() {
  heddle::buffer<float> floats = on_host(q_, floats_.view());
  heddle::buffer<unsigned> words = on_host(q_, words_.view());
  if (tidy_) tidy_({words.data(), words.size()});
  if (expected_floats_.size() + expected_words_.size() == 0) {
    expected_floats_ = std::move(floats), expected_words_ = std::move(words);
    return agree(expected_floats_.view(), expected_floats_.view(), tolerance_);  // unless one is no number
  }
  return std::ranges::equal(words.view(), expected_words_.view()) &&
         agree(floats.view(), expected_floats_.view(), tolerance_);
}

void trial::race(contest& c) {
  int poison = 0;  // another for each entrant, so that two which write nothing do not agree
  c.race(entrants_, {.before_check = [&] { fill_result(--poison); },
                     .before_call = [&] { accumulates_ ? fill_result(0) : void(); },
                     .agrees = [&] { return agrees_ ? agrees_() : result_agrees(); }});
}

}  // namespace bench
