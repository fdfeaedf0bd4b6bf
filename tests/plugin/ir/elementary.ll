; With AVX-512, exp, log and pow call nothing. tests/plugin/elementary.cpp checks their values.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @calls.wide(
; CHECK-NOT: _ZGV
; CHECK: @llvm.x86.avx512.mask.scalef.ps.512
; CHECK-NOT: _ZGV
; CHECK: @llvm.x86.avx512.mask.getmant.ps.512
; CHECK-NOT: _ZGV
; CHECK-COUNT-2: @llvm.x86.avx512.mask.scalef.pd.512
; CHECK: @_ZGVeN8v_sin
define void @calls(ptr %out, double %y, i32 %lane) #0 {
  %x = uitofp i32 %lane to float
  %e = call float @llvm.exp.f32(float %x)
  %l = call float @llvm.log2.f32(float %e)
  %base = fpext float %l to double
  %p = call double @llvm.pow.f64(double %base, double %y)
  %s = call double @llvm.sin.f64(double %p)
  %to = getelementptr double, ptr %out, i32 %lane
  store double %s, ptr %to
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512bw,+avx512dq,+avx512vl" }
