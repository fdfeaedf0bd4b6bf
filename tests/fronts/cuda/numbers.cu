// Intrinsics, mathematics and 16-bit floats. Each expected value follows from the function's definition.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <cfloat>
#include <climits>

#include "test.cuh"

struct outcome {
  int line;
  double actual, expected, tolerance;
};

template <class F>
__global__ void evaluate(outcome* out, int zero, F f) {
  f(out, zero);
}

template <class F>
void run(F f) {
  const test::array<outcome> out{200};
  evaluate<<<1, 1>>>(out.get(), 0, f);
  for (int i = 0; i == 0 || out[i].line != 0; ++i) {
    const outcome o = out[i];
    const bool holds = o.actual == o.expected || fabs(o.actual - o.expected) <= o.tolerance * fabs(o.expected);
    test::expect(o.line != 0 && holds, "a value", o.line, o.actual, o.expected);
  }
}

// In each list, `z` is a zero that the compiler does not know.
#define NEAR(actual, expected, tolerance) *next++ = {__LINE__, double(actual), double(expected), tolerance};
#define IS(actual, expected) NEAR(actual, expected, 0)

// clang-format off
void integers() {
  run([] __device__(outcome* next, int z) {
    IS(__popc(z + 0xF0F), 8) IS(__popcll(z - 1LL), 64) IS(__clz(z), 32) IS(__clzll(z + 1), 63) IS(__ffs(z), 0)
    IS(__ffsll(z + (1LL << 40)), 41) IS(__brev(z + 3), 0xC0000000) IS(__fns(z + 0xB0, 0, 3), 7) IS(__fns(z + 0xB0, 6, -2), 4)
    IS(__mul24(z + 0x1FFFFFF, 5), -5) IS(__umul24(z + 0x1000002, 5), 10) IS(__mulhi(z - 1, 1), -1)
    IS(__umul64hi(z + (1ULL << 63), 6), 3) IS(__hadd(z + INT_MAX, INT_MAX), INT_MAX) IS(__rhadd(z - 3, 0), -1)
    IS(__sad(z - 2, 5, 1), 8) IS(__byte_perm(z + 0x33221100, 0x77665544, 0x0725), 0x00772255)
    IS(__funnelshift_l(z + 0x80000000, 1, 33), 3) IS(__funnelshift_rc(z + 1, 9, 40), 9)
    IS(min(z - 1, 1U), 1) IS(max(z + 1.f, 2.5), 2.5) IS(min(z + CUDART_NAN_F, 2.f), 2) IS(abs(z - 3), 3)
    IS(__vadd4(z + 0x01FF7F00, 0x01010101), 0x02008001) IS(__vaddss4(z + 0x7F80FF00, 0x01FF0101), 0x7F800001)
    IS(__vsubus2(z + 0x00010005, 0x00020003), 2) IS(__vabs2(z + 0x8000FFFF), 0x80000001) IS(__vabsss4(z + 0x80), 0x7F)
    IS(__vavgs4(z + 0x00FF0301, 0x00FE0002), 0x00FE0202) IS(__vhaddu2(z + 0xFFFF0001, 0xFFFF0002), 0xFFFF0001)
    IS(__vcmplts4(z + 0xFF000100, 0x00000002), 0xFF0000FF) IS(__vsetgeu2(z + 0xFFFF0001, 0x00010002), 0x10000)
    IS(__vsads4(z + 0x807F0000, 0x7F800001), 511) IS(__vsadu2(z + 0xFFFF0000, 5), 65540) IS(__vnegss2(z + 0x8000), 0x7FFF)
    IS(__dp4a(z + 0x01FF0203, 0x02020202, 100), 110) IS(__dp2a_hi(z + 0x00020003U, 0x0A140000U, 1U), 81)
    IS(__vimax3_s32_relu(z - 3, -2, -1), 0) IS(__viaddmin_s16x2(z + 0x0001FFFF, 0x0001FFFF, 0x00010001), 0x0001FFFE)
  });
}

void rounding() {
  run([] __device__(outcome* next, int z) {
    const float one = z + 1, tiny = 1e-10f, above = 1 + FLT_EPSILON, below = 1 - FLT_EPSILON / 2;
    IS(__fadd_ru(one, tiny), above) IS(__fadd_rn(one, tiny), 1) IS(__fsub_rd(one, tiny), below) IS(__fsub_rz(-one, tiny), -1)
    IS(__fdiv_ru(one, 3) - __fdiv_rd(one, 3), FLT_EPSILON / 4) IS(__dsqrt_ru(2 * one) - __dsqrt_rz(2 * one), DBL_EPSILON)
    IS(__fmul_rn(one * above, above) - __fmul_rn(above, one * above), 0) IS(__fmaf_rd(one, 1, -tiny), below)
    IS(__float2int_rn(one * 2.5f), 2) IS(__float2int_rd(one * -.5f), -1) IS(__float2uint_ru(one * -5), 0)
    IS(__float2int_rz(one * 1e20f), INT_MAX) IS(__float2int_rn(one * CUDART_NAN_F), 0) IS(__double2ll_ru(one * 1.5), 2)
    IS(__double2int_rn(one * CUDART_NAN), INT_MIN) IS(__float2ll_rz(one * CUDART_NAN_F), LLONG_MIN)
    IS(__int2float_rd(z + 16777219), 16777218) IS(__ull2float_rz(z + ~0ULL), 0x1.fffffep63) IS(__double2float_ru(one + 1e-12), above)
    IS(__float_as_uint(one), 0x3F800000) IS(__hiloint2double(__double2hiint(one * .1), __double2loint(one * .1)), .1)
    IS(__saturatef(one * 3), 1) IS(__saturatef(one * CUDART_NAN_F), 0)
  });
}

template <class T>
__host__ __device__ double power_of_magnitude(T x, int n) {
  return pow(x, abs(n));
}

void mathematics() {
  EXPECT_EQ(power_of_magnitude(3.f, -2), 9);
  EXPECT_EQ(power_of_magnitude(.5, 3), .125);
  run([] __device__(outcome* next, int z) {
    const double one = z + 1;
    const float onef = z + 1;
    float sine, cosine;
    sincosf(onef * CUDART_PI_F / 6, &sine, &cosine);
    NEAR(sine, .5, 1e-6) NEAR(cosine * cosine, .75, 1e-6) NEAR(__expf(onef), M_E, 1e-6) NEAR(__powf(2 * onef, 10), 1024, 1e-5)
    NEAR(rsqrtf(4 * onef), .5, 1e-6) NEAR(rcbrt(8 * one), .5, 1e-15)
    NEAR(pow(3 * onef, 2), 9, 1e-6) NEAR(std::exp(one), M_E, 1e-15) IS(isnan(one * CUDART_NAN), true) IS(sizeof(sqrt(onef)), 4)
    NEAR(power_of_magnitude(3 * onef, -2), 9, 1e-6) NEAR(power_of_magnitude(one / 2, 3), .125, 1e-15)
    IS(sinpi(1e15 * one), 0) IS(cospi(one * 3), -1) NEAR(sinpif(onef * -.25f), -M_SQRT1_2, 1e-6) IS(cospif(onef * .5f), 0)
    NEAR(erf(erfinv(one * .3)), .3, 1e-14) NEAR(erf(erfinv(one * -.999)), -.999, 1e-14) IS(erfinv(one), CUDART_INF)
    NEAR(erfc(erfcinv(one * 1e-200)), 1e-200, 1e-11) NEAR(erfcf(erfcinvf(onef * 1.7f)), 1.7, 1e-6) IS(isnan(erfinv(one * 2)), true)
    NEAR(normcdfinv(one * .975), 1.959963984540054, 1e-14) NEAR(normcdf(one), 0.8413447460685429, 1e-14)
    NEAR(erfcx(one * 30), 0.018795888861416751, 1e-13) NEAR(erfcx(one), M_E * erfc(one), 1e-14)
    NEAR(cyl_bessel_i0(one), 1.2660658777520084, 1e-14) NEAR(cyl_bessel_i1(-one), -0.565159103992485, 1e-14)
    NEAR(norm3df(2 * onef, 3, 6), 7, 1e-6) NEAR(rnorm4d(one, 1, 1, 1), .5, 1e-15) NEAR(rhypot(3 * one, 4), .2, 1e-15)
    const cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(-5e200 * one, 1e201), make_cuDoubleComplex(3e200, 4e200));
    NEAR(cuCreal(quotient), 1, 1e-14) NEAR(cuCimag(quotient), 2, 1e-14) NEAR(cuCabsf(make_cuComplex(3 * onef, 4)), 5, 1e-6)
  });
}

void sixteen_bits() {
  run([] __device__(outcome* next, int z) {
    const float one = z + 1;
    const __half third = one / 3, big = 2048 * one;
    IS(__half_as_ushort(third), 0x3555) IS(__half2float(big + __half(1)), 2048) IS(__half2float(__float2half_ru(one * 2049)), 2050)
    IS(__half2float(__float2half_rz(one * 1e6f)), 65504) IS(__hisinf(__float2half(one * -1e6f)), -1) IS(__half2int_rd(-third), -1)
    IS(__half2float(__hfma(third, __half(3), __half(-1))), -0x1p-12) IS(third < big, true) IS(__half2float(__hmax(third, big)), 2048)
    const __half nan = one * CUDART_NAN_F;
    IS(__hne(nan, big), false) IS(__hneu(nan, big), true) IS(nan != big, true) IS(__half2float(__hmin(nan, big)), 2048)
    const __half2 pair = __floats2half2_rn(one, 4) * __float2half2_rn(4);
    IS(__low2float(h2sqrt(pair)), 2) IS(__half22float2(__lowhigh2highlow(pair)).x, 16) IS(__high2float(__hadd2_sat(pair, pair)), 1)
    const __nv_bfloat16 wide = one * 1e30f;
    IS(__bfloat16_as_ushort(__float2bfloat16(one * 257)), 0x4380) NEAR(__bfloat162float(wide + wide), 2e30, 1e-2)
    IS(__bfloat1622float2(__hmul2(__floats2bfloat162_rn(one, 3), __float2bfloat162_rn(5))).y, 15)
  });
}
// clang-format on

TEST(each_function_gives_its_value) {
  integers();
  rounding();
  mathematics();
  sixteen_bits();
}

__global__ void add_halves(__half* sums) {
  atomicAdd(&sums[threadIdx.x % 2], __shfl_xor_sync(~0U, __int2half_rn(threadIdx.x % 2 + 1), 1));
}

TEST(halves_in_atomics_shuffles_and_host_code) {
  const test::array<__half> sums{2};
  add_halves<<<5, 64>>>(sums.get());
  EXPECT_EQ(__half2float(sums[0]), 320);
  EXPECT_EQ(float{sums[1]}, 160);
}
