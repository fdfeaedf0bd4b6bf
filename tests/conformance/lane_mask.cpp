#include <bitset>
#include <heddle/heddle.hpp>
#include <random>

#include "support/device_test.hpp"

namespace {

using heddle::lane_mask;

static_assert(sizeof(lane_mask<4>) == 4 && sizeof(lane_mask<32>) == 4 && sizeof(lane_mask<64>) == 8);
static_assert(!std::convertible_to<unsigned, lane_mask<32>> && !std::convertible_to<lane_mask<32>, unsigned>);
static_assert(!std::convertible_to<lane_mask<32>, bool> && !std::convertible_to<lane_mask<32>, lane_mask<64>>);
static_assert(std::ranges::forward_range<lane_mask<64>> && std::is_trivially_copyable_v<lane_mask<64>>);
static_assert((~lane_mask<8>{0x0f}).bits() == 0xf0 && lane_mask<8>{}.lowest() == 8 && lane_mask<64>::first(64).all());

struct question {
  std::uint64_t a, b;
  std::uint32_t n;
};

constexpr const char* names[] = {"bits",  "full", "first", "test", "count", "any", "none", "all", "lowest",   "highest",
                                 "below", "~",    "&=",    "|=",   "^=",    "<<=", ">>=",  "==",  "iteration"};
struct answers {
  std::uint64_t to[std::size(names)];
};

template <std::uint32_t Width>
struct ask {
  HEDDLE_FN void operator()(heddle::id<1> i, heddle::view<const question> in, heddle::view<answers> out) const {
    using mask = lane_mask<Width>;
    const mask a{in[i].a}, b{in[i].b};
    const std::uint32_t n = in[i].n;
    std::uint64_t walk = 0;
    for (const std::uint32_t lane : a) walk = walk * 67 + lane + 1;
    out[i] =
        answers{{a.bits(), mask::full().bits(), mask::first(n).bits(), a.test(n), a.count(), a.any(), a.none(), a.all(),
                 a.lowest(), a.highest(), a.below(n).bits(), (~a).bits(), (mask{a} &= b).bits(), (mask{a} |= b).bits(),
                 (mask{a} ^= b).bits(), (mask{a} <<= n).bits(), (mask{a} >>= n).bits(), a == b, walk}};
  }
};

template <std::uint32_t Width>
answers by_bitset(const question& asked) {
  using bits = std::bitset<Width>;
  const bits a{asked.a}, b{asked.b};
  const std::uint32_t n = asked.n;
  bits first;
  std::uint64_t lowest = Width, highest = Width, walk = 0;
  for (std::uint32_t lane = 0; lane < Width; ++lane) {
    first[lane] = lane < n;
    if (!a[lane]) continue;
    if (lowest == Width) lowest = lane;
    highest = lane;
    walk = walk * 67 + lane + 1;
  }
  return {{a.to_ullong(), bits{}.set().to_ullong(), first.to_ullong(), n < Width && a[n], a.count(), a.any(), a.none(),
           a.all(), lowest, highest, (a & first).to_ullong(), (~a).to_ullong(), (a & b).to_ullong(),
           (a | b).to_ullong(), (a ^ b).to_ullong(), (a << n).to_ullong(), (a >> n).to_ullong(), a == b, walk}};
}

template <std::uint32_t Width>
void check_masks(heddle::queue& q) {
  std::mt19937_64 random{Width};
  std::vector<question> questions;
  for (std::uint32_t n = 0; n < 70; ++n) {
    const std::uint64_t x = random(), single = std::uint64_t{1} << n % 64;
    for (const std::uint64_t a : {std::uint64_t{0}, ~std::uint64_t{0}, single, ~single, x, x & random()}) {
      questions.push_back({a, x, n < 69 ? n : 0xffffffff});
    }
  }
  auto in = q.upload(questions);
  heddle::buffer<answers> out{q, questions.size()};
  q.parallel_for(questions.size(), ask<Width>{}, in, out);
  const std::vector<answers> got = q.download(out);
  for (std::size_t i = 0; i < got.size(); ++i) {
    const answers expected = by_bitset<Width>(questions[i]);
    for (std::size_t k = 0; k < std::size(names); ++k) {
      ASSERT_EQ(got[i].to[k], expected.to[k]) << names[k] << " at width " << Width << ", with n " << questions[i].n
                                              << " and bits 0x" << std::hex << questions[i].a;
    }
  }
}

}  // namespace

DEVICE_TEST(lane_mask, behaves_as_a_bitset) {
  check_masks<4>(q);
  check_masks<16>(q);
  check_masks<32>(q);
  check_masks<64>(q);
}
