#include <heddle/heddle.hpp>

#ifndef FIRST
#define FIRST 0
#endif

int first_of_reversed(bool with_barrier) {
  heddle::queue q;
  heddle::buffer<int> out{q, 40};
  const auto reverse = [=](auto item, int* tile, heddle::view<int> to) {
    const int t = static_cast<int>(item.get_local_id(0));
    tile[t] = FIRST + t;
    if (with_barrier) group_barrier(item.get_group());
    to[t] = tile[39 - t];
  };
  q.parallel_for(heddle::grid{1, 40}, reverse, heddle::local_memory<int[40]>(), out);
  return q.download(out)[0];
}

const char* kernel_compiler() {
#ifdef __clang__
  return "clang";
#else
  return "g++";
#endif
}
