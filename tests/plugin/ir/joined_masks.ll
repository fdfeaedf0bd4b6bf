; A mask that is made of two others in use is hidden from the code generator. LLVM 19's never finishes with the first.
; PASSES: heddle-hide-masks
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @both_in_use.widened(
; CHECK: [[BITS:%.*]] = or i16 %a, %b
; CHECK-NEXT: [[HIDDEN:%.*]] = call i16 asm "", "=r,0"(i16 [[BITS]])
; CHECK-NEXT: [[MASK:%.*]] = bitcast i16 [[HIDDEN]] to <16 x i1>
; CHECK-NEXT: xor <16 x i1> [[MASK]],
define <16 x i32> @both_in_use.widened(i16 %a, i16 %b, <16 x i32> %x, <16 x i32> %y, <16 x i32> %z, ptr %out) #0 {
  %in_a = bitcast i16 %a to <16 x i1>
  %in_b = bitcast i16 %b to <16 x i1>
  %first = select <16 x i1> %in_a, <16 x i32> %x, <16 x i32> %y
  %second = select <16 x i1> %in_b, <16 x i32> %z, <16 x i32> %first
  %either = or <16 x i1> %in_a, %in_b
  %neither = xor <16 x i1> %either, splat (i1 true)
  store <16 x i1> %neither, ptr %out
  ret <16 x i32> %second
}

; CHECK-LABEL: @only_the_result.widened(
; CHECK-NOT: asm
define <16 x i32> @only_the_result.widened(i16 %a, i16 %b, <16 x i32> %x, <16 x i32> %y) #0 {
  %bits = or i16 %a, %b
  %either = bitcast i16 %bits to <16 x i1>
  %result = select <16 x i1> %either, <16 x i32> %x, <16 x i32> %y
  ret <16 x i32> %result
}

attributes #0 = { "target-features"="+avx512f,+avx512bw,+avx512dq,+avx512vl,+evex512" }
