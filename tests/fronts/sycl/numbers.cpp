// Ids, vectors and the built-in functions, which SYCL offers on the host too.
#include "common.hpp"

namespace {

template <class V>
std::vector<double> list(const V& v) {
  std::vector<double> all(V::size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<double>(v[static_cast<int>(i)]);
  return all;
}

#define EXPECT_ELEMENTS(v, ...) EXPECT_EQ(list(v), (std::vector<double>{__VA_ARGS__}))

}  // namespace

TEST(sycl_numbers, ids_and_ranges_combine_by_element) {
  sycl::id<2> i = sycl::range{3, 8};
  EXPECT_TRUE(((i << 1) + 1) % sycl::id(4, 5) == sycl::id(3, 2));
  EXPECT_TRUE((i < sycl::id(4, 8)) == sycl::id(1, 0));
  EXPECT_TRUE(i++ == sycl::id(3, 8));
  EXPECT_TRUE(i == sycl::id(4, 9));
  EXPECT_EQ((20 / sycl::range{2, 5, 10}).size(), 80U);
  const int values[]{4, 5, 6};
  EXPECT_EQ(values[sycl::id<1>{1} + 1], 6);
}

TEST(sycl_numbers, vecs_have_sycl_s_layout_operators_and_swizzles) {
  static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::double4) == 32 && sizeof(sycl::mfloat3) == 12);
  sycl::int4 v{sycl::int2{1, 2}, 3, 4};
  EXPECT_ELEMENTS(2 * v - sycl::int4{1} + (v >> 1), 1, 4, 6, 9);
  EXPECT_ELEMENTS(v > 2, 0, 0, -1, -1);
  v.swizzle<0, 3>() = sycl::int2{v.swizzle<3, 0>()};
  v.hi() += 10;
  v.y() = -v.y();
  EXPECT_ELEMENTS(v, 4, -2, 13, 11);
  EXPECT_ELEMENTS(sycl::int2{v.odd() * v.even()}, -8, 143);
  v += {1, 0, 0, -1};
  EXPECT_ELEMENTS(v, 5, -2, 13, 10);
  EXPECT_ELEMENTS(sycl::uchar2(250, 3) + sycl::uchar2(10, 1), 4, 4);
  EXPECT_ELEMENTS((sycl::mfloat3{1.f, 5.f, 3.f} * 2 < sycl::mfloat3{7.f}), 1, 0, 1);
  EXPECT_ELEMENTS(sycl::float2(1.f, -2.f).as<sycl::uint2>(), 0x3f800000, 0xc0000000);
}

TEST(sycl_numbers, vecs_convert_to_integers_in_each_rounding_mode) {
  using enum sycl::rounding_mode;
  const sycl::float4 x{2.5f, -2.5f, 3.5f, -0.75f};
  EXPECT_ELEMENTS((x.convert<int, rte>()), 2, -2, 4, -1);
  EXPECT_ELEMENTS((x.convert<int, rtz>()), 2, -2, 3, 0);
  EXPECT_ELEMENTS((x.convert<int, rtp>()), 3, -2, 4, 0);
  EXPECT_ELEMENTS((x.convert<int, rtn>()), 2, -3, 3, -1);
}

TEST(sycl_numbers, integer_functions_agree_with_wide_arithmetic) {
  std::mt19937 random{18};
  for (int trial = 0; trial < 2000; ++trial) {
    const auto pick = [&] { return static_cast<short>(random() % 4 == 0 ? 0x7fff + random() % 2 : random()); };
    const short a = pick(), b = pick(), c = pick();
    const auto fit = [](int x) { return std::clamp(x, -32768, 32767); };
    const auto u = static_cast<unsigned short>(a), v = static_cast<unsigned short>(b);
    ASSERT_EQ(sycl::add_sat(a, b), fit(a + b));
    ASSERT_EQ(sycl::sub_sat(a, b), fit(a - b));
    ASSERT_EQ(sycl::sub_sat(u, v), std::max(u - v, 0));
    ASSERT_EQ(sycl::mad_sat(a, b, c), fit(a * b + c));
    ASSERT_EQ(sycl::hadd(a, b), (a + b) >> 1);
    ASSERT_EQ(sycl::rhadd(a, b), (a + b + 1) >> 1);
    ASSERT_EQ(sycl::mul_hi(a, b), a * b >> 16);
    ASSERT_EQ(sycl::abs_diff(u, v), std::abs(u - v));
    ASSERT_EQ(sycl::rotate(u, v), std::rotl(u, v % 16));
    ASSERT_EQ(sycl::clz(a), std::countl_zero(u));
    ASSERT_EQ(sycl::upsample(a, v), a * 65536 + v);
  }
  EXPECT_EQ(sycl::mul_hi(~0UL, 6UL), 5U);
  EXPECT_ELEMENTS(sycl::clamp(sycl::int3{-5, 2, 9}, 0, 4), 0, 2, 4);
}

TEST(sycl_numbers, real_functions_take_numbers_and_vectors) {
  EXPECT_ELEMENTS(sycl::sqrt(sycl::float3{1.f, 4.f, 9.f}), 1, 2, 3);
  EXPECT_ELEMENTS(sycl::fmax(sycl::double2{NAN, 3.}, 2.), 2, 3);
  EXPECT_ELEMENTS(sycl::mix(sycl::mfloat2{0.f, 4.f}, sycl::mfloat2{8.f, 8.f}, 0.25f), 2, 5);
  EXPECT_NEAR(sycl::sinpi(1000.25), std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(sycl::cospi(-2.f / 3), -0.5f, 1e-6);
  EXPECT_FLOAT_EQ(sycl::rootn(27.f, 3), 3.f);
  EXPECT_FLOAT_EQ(sycl::pown(-2.f, -3), -0.125f);
  EXPECT_FLOAT_EQ(sycl::native::divide(1.f, 8.f), 0.125f);
  EXPECT_FLOAT_EQ(sycl::smoothstep(0.f, 4.f, 1.f), 0.15625f);
  sycl::float2 whole;
  constexpr auto own = sycl::access::address_space::private_space;
  EXPECT_ELEMENTS(
      sycl::fract(sycl::float2{-1.25f, 2.5f}, sycl::address_space_cast<own, sycl::access::decorated::no>(&whole)), 0.75,
      0.5);
  EXPECT_ELEMENTS(whole, -2, 2);

  EXPECT_EQ(sycl::dot(sycl::float3{1.f, 2.f, 3.f}, sycl::float3{4.f, 5.f, 6.f}), 32);
  EXPECT_ELEMENTS(sycl::cross(sycl::float3{1.f, 2.f, 3.f}, sycl::float3{4.f, 5.f, 6.f}), -3, 6, -3);
  EXPECT_FLOAT_EQ(sycl::distance(sycl::float2{1.f, 1.f}, sycl::float2{4.f, 5.f}), 5);
  EXPECT_ELEMENTS(sycl::normalize(sycl::double2{0., -4.}), 0, -1);

  const sycl::float2 odd{NAN, 1.f};
  EXPECT_ELEMENTS(sycl::isnan(odd), -1, 0);
  EXPECT_ELEMENTS(sycl::select(odd, sycl::float2{7.f}, sycl::isnan(odd)), 7, 1);
  EXPECT_TRUE(sycl::any(sycl::isnan(odd)) && !sycl::all(sycl::isnan(odd)));
}

TEST(sycl_numbers, short_floats_round_and_have_identities) {
  const sycl::half2 sum = sycl::half2{2048.f, 1.f} + sycl::half2{1.f, 0.5f};
  EXPECT_ELEMENTS(sum, 2048, 1.5);
  static_assert(std::same_as<decltype(sycl::sqrt(sum[0])), sycl::half>);
  EXPECT_EQ(static_cast<float>(sycl::fma(sum[1], sum[1], sum[1])), 3.75f);
  EXPECT_EQ(static_cast<float>(sycl::ext::oneapi::bfloat16{257.f}), 256.f);
  EXPECT_EQ(static_cast<float>(sycl::known_identity_v<sycl::maximum<>, sycl::half>), -INFINITY);
  static_assert(sycl::known_identity<sycl::bit_and<>, unsigned char>::value == 255);
  static_assert(!sycl::has_known_identity_v<std::minus<>, int> && sycl::is_group_v<sycl::group<2>>);
  static_assert(sycl::is_device_copyable_v<std::pair<int, float>> && !sycl::is_device_copyable_v<std::string>);
}
