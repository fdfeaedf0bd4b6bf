; Division goes through doubles, the math library's calls to its vector functions, and others to a loop.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @calls.wide(
; CHECK: fdiv <8 x double>
; CHECK: call <8 x float> @_ZGVdN8v_expf
; CHECK: call <8 x float> @llvm.sqrt.v8f32
; CHECK: phi i64
; CHECK: call float @sinc(
define void @calls(ptr %out, i32 %n, i32 %lane) #0 {
  %row = udiv i32 %lane, %n
  %x = uitofp i32 %row to float
  %e = call float @llvm.exp.f32(float %x)
  %root = call float @llvm.sqrt.f32(float %e)
  %y = call float @sinc(float %root)
  %to = getelementptr float, ptr %out, i32 %lane
  store float %y, ptr %to
  ret void
}

; It is not the `float` form of `sin`.
declare float @sinc(float) memory(none)

attributes #0 = { "target-features"="+sse2,+avx2" }
