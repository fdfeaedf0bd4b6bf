// What programs and their libraries expect of ThreadSanitizer's runtime and of the process, and must find here too.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <heddle/heddle.hpp>
#include <thread>

#include "support/device_test.hpp"

#if !__has_builtin(__builtin_memcpy) || !__has_builtin(__builtin_memmove) || !__has_builtin(__builtin_memset)
#error "the checked build hides a builtin"
#endif

// As in <sanitizer/tsan_interface.h>. libstdc++ 15 calls all but the first and the last two.
extern "C" {
void __tsan_mutex_create(void*, unsigned);
void __tsan_mutex_destroy(void*, unsigned);
void __tsan_mutex_pre_lock(void*, unsigned);
void __tsan_mutex_post_lock(void*, unsigned, int);
int __tsan_mutex_pre_unlock(void*, unsigned);
void __tsan_mutex_post_unlock(void*, unsigned);
void __tsan_mutex_pre_signal(void*, unsigned);
void __tsan_mutex_post_signal(void*, unsigned);
void __tsan_mutex_pre_divert(void*, unsigned);
void __tsan_mutex_post_divert(void*, unsigned);
}

namespace {

void on_two_threads(int rounds, const auto& f) {
  const auto repeat = [&] {
    for (int round = 0; round < rounds; ++round) f();
  };
  std::thread other{repeat};
  repeat();
  other.join();
}

}  // namespace

#ifndef __clang__  // which leaves these to libatomic, unless it may use -mcx16
TEST(toolchain, atomics_of_sixteen_bytes) {
  __extension__ using wide = unsigned __int128;
  constexpr wide step = (wide{1} << 64) + ~std::uint64_t{0};
  wide sum = 0;
  on_two_threads(10'000, [&] { __atomic_fetch_add(&sum, step, __ATOMIC_RELAXED); });
  EXPECT_TRUE(__atomic_load_n(&sum, __ATOMIC_ACQUIRE) == 20'000 * step);

  std::atomic<wide> word{step};
  wide expected = 1;
  EXPECT_FALSE(word.compare_exchange_strong(expected, 2));
  EXPECT_TRUE(word.compare_exchange_strong(expected, 3));
  EXPECT_TRUE(expected == step && word.exchange(4) == 3);
  word = 5;
  EXPECT_TRUE(word == 5);
}
#endif

TEST(toolchain, a_lock_that_describes_itself) {
  std::atomic_flag lock;
  int count = 0;
  __tsan_mutex_create(&lock, 0);
  on_two_threads(1000, [&] {
    __tsan_mutex_pre_lock(&lock, 0);
    while (lock.test_and_set(std::memory_order_acquire)) {
      __tsan_mutex_pre_divert(&lock, 0);
      std::this_thread::yield();
      __tsan_mutex_post_divert(&lock, 0);
    }
    __tsan_mutex_post_lock(&lock, 0, 0);
    ++count;
    __tsan_mutex_pre_unlock(&lock, 0);
    lock.clear(std::memory_order_release);
    __tsan_mutex_post_unlock(&lock, 0);
    __tsan_mutex_pre_signal(&lock, 0);
    __tsan_mutex_post_signal(&lock, 0);
  });
  __tsan_mutex_destroy(&lock, 0);
  EXPECT_EQ(count, 2000);
}

DEVICE_TEST(toolchain, a_forked_child_is_refused_as_in_a_plain_build) {
  auto data = q.upload({1, 2, 3});
  q.parallel_for(3, [](std::size_t i, heddle::view<int> x) { ++x[i]; }, data);
  q.wait();
  const pid_t child = fork();
  if (child == 0) {
    const bool is_refused = test::throws(heddle::errc::invalid_operation, {"forked"}, [&] { q.upload({4}); });
    data = {};
    _exit(is_refused ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(q.download(data), (std::vector{2, 3, 4}));
}
