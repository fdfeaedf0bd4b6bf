// A new kind of kernel argument is one specialisation of argument_traits.
#include <heddle/heddle.hpp>

#include "support/device_test.hpp"

namespace {

/// It owns its memory, so it could not be copied to a kernel.
struct reversed_buffer {
  heddle::buffer<int> elements;
};

/// What the kernel gets in its place.
struct reversed_view {
  heddle::view<int> elements;

  HEDDLE_FN int& operator[](std::size_t i) const { return elements[elements.size() - 1 - i]; }
};

struct number_backwards {
  HEDDLE_FN void operator()(heddle::id<1> i, reversed_view out) const { out[i] = static_cast<int>(i); }
};

}  // namespace

template <>
struct heddle::detail::argument_traits<reversed_buffer> : argument_defaults {
  static reversed_view store(const auto& site, reversed_buffer& argument) {
    return {argument_traits<buffer<int>>::store(site, argument.elements)};
  }
};

DEVICE_TEST(argument_traits, give_the_kernel_what_they_store) {
  reversed_buffer out{{q, 5}};
  q.parallel_for(5, number_backwards{}, out);
  EXPECT_EQ(q.download(out.elements), (std::vector{4, 3, 2, 1, 0}));
}
