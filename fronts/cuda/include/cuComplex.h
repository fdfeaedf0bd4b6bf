// Complex numbers as pairs.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#define CU_COMPLEX_H_

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// Division scales both sides first, so that their squares stay in range.
#define HEDDLE_CUDA_COMPLEX(Complex, T, f)                                                                            \
  HEDDLE_CUDA_BOTH Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                          \
  HEDDLE_CUDA_BOTH T cuCreal##f(Complex a) { return a.x; }                                                            \
  HEDDLE_CUDA_BOTH T cuCimag##f(Complex a) { return a.y; }                                                            \
  HEDDLE_CUDA_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                              \
  HEDDLE_CUDA_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                               \
  HEDDLE_CUDA_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
  HEDDLE_CUDA_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
  HEDDLE_CUDA_BOTH Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  HEDDLE_CUDA_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }       \
  HEDDLE_CUDA_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                          \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                \
    const Complex top{a.x * scale, a.y * scale}, bottom{b.x * scale, b.y * scale};                                    \
    const Complex product = cuCmul##f(top, cuConj##f(bottom));                                                        \
    const T norm = bottom.x * bottom.x + bottom.y * bottom.y;                                                         \
    return {product.x / norm, product.y / norm};                                                                      \
  }
HEDDLE_CUDA_COMPLEX(cuFloatComplex, float, f)
HEDDLE_CUDA_COMPLEX(cuDoubleComplex, double, )

HEDDLE_CUDA_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
HEDDLE_CUDA_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
HEDDLE_CUDA_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
