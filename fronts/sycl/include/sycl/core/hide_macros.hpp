// Programs define macros such as `#define K 16` before they include SYCL's header, and get away with it where their
// implementation happens not to use the name. These are hidden while heddle's headers are read.

#define HEDDLE_DETAIL_SYCL_PRAGMA(text) _Pragma(#text)
// clang-format off
#define HEDDLE_DETAIL_SYCL_EACH_HIDDEN(action) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("A")) HEDDLE_DETAIL_SYCL_PRAGMA(action("B")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("C")) HEDDLE_DETAIL_SYCL_PRAGMA(action("D")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("E")) HEDDLE_DETAIL_SYCL_PRAGMA(action("F")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("G")) HEDDLE_DETAIL_SYCL_PRAGMA(action("H")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("I")) HEDDLE_DETAIL_SYCL_PRAGMA(action("J")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("K")) HEDDLE_DETAIL_SYCL_PRAGMA(action("L")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("M")) HEDDLE_DETAIL_SYCL_PRAGMA(action("N")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("O")) HEDDLE_DETAIL_SYCL_PRAGMA(action("P")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("Q")) HEDDLE_DETAIL_SYCL_PRAGMA(action("R")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("S")) HEDDLE_DETAIL_SYCL_PRAGMA(action("T")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("U")) HEDDLE_DETAIL_SYCL_PRAGMA(action("V")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("W")) HEDDLE_DETAIL_SYCL_PRAGMA(action("X")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("Y")) HEDDLE_DETAIL_SYCL_PRAGMA(action("Z")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("error")) HEDDLE_DETAIL_SYCL_PRAGMA(action("real")) \
  HEDDLE_DETAIL_SYCL_PRAGMA(action("__CUDACC__"))
// clang-format on

HEDDLE_DETAIL_SYCL_EACH_HIDDEN(push_macro)
#undef A
#undef B
#undef C
#undef D
#undef E
#undef F
#undef G
#undef H
#undef I
#undef J
#undef K
#undef L
#undef M
#undef N
#undef O
#undef P
#undef Q
#undef R
#undef S
#undef T
#undef U
#undef V
#undef W
#undef X
#undef Y
#undef Z
#undef error
#undef real
#undef __CUDACC__  // ports from CUDA define it, to select their kernels
