; With AVX-512, a selected constant of 8 or 16 bits is made once in a register, and not loaded under the mask.
; PASSES: heddle-hide-constants
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @narrow.widened(
; CHECK-NEXT: call i16 asm "", "=r,0"(i16 32767)
; CHECK-NEXT: insertelement
; CHECK-NEXT: [[NAN:%.*]] = shufflevector
; CHECK-NEXT: select <32 x i1> %a, <32 x i16> [[NAN]], <32 x i16> %x
; CHECK-NEXT: select <32 x i1> %b, <32 x i16> %first, <32 x i16> [[NAN]]
define <32 x i16> @narrow.widened(<32 x i1> %a, <32 x i1> %b, <32 x i16> %x) #0 {
  %first = select <32 x i1> %a, <32 x i16> splat (i16 32767), <32 x i16> %x
  %second = select <32 x i1> %b, <32 x i16> %first, <32 x i16> splat (i16 32767)
  ret <32 x i16> %second
}

; CHECK-LABEL: @zero_or_wide.widened(
; CHECK-NOT: asm
define <32 x i32> @zero_or_wide.widened(<32 x i1> %a, <32 x i16> %x) #0 {
  %zeroed = select <32 x i1> %a, <32 x i16> zeroinitializer, <32 x i16> %x
  %wide = zext <32 x i16> %zeroed to <32 x i32>
  %result = select <32 x i1> %a, <32 x i32> splat (i32 7), <32 x i32> %wide
  ret <32 x i32> %result
}

; CHECK-LABEL: @without_avx512.widened(
; CHECK-NOT: asm
define <32 x i16> @without_avx512.widened(<32 x i1> %a, <32 x i16> %x) {
  %result = select <32 x i1> %a, <32 x i16> splat (i16 32767), <32 x i16> %x
  ret <32 x i16> %result
}

attributes #0 = { "target-features"="+avx512f,+avx512bw,+avx512dq,+avx512vl,+evex512" }
