; A uniform value stays a scalar, a strided one needs no vector, and only the rest is widened.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @scale.wide(
; CHECK: [[FACTOR:%.*]] = load float, ptr %1
; CHECK: [[X:%.*]] = load <8 x float>, ptr %0
; CHECK: [[Y:%.*]] = fmul <8 x float>
; CHECK: store <8 x float> [[Y]], ptr %0
define void @scale(ptr %x, ptr %by, i32 %lane) #0 {
  %factor = load float, ptr %by
  %i = zext i32 %lane to i64
  %p = getelementptr float, ptr %x, i64 %i
  %old = load float, ptr %p
  %new = fmul float %old, %factor
  store float %new, ptr %p
  ret void
}

; The lanes of an aligned vector agree in their high bits.
; CHECK-LABEL: @by_sub_group.wide(
; CHECK-NOT: gather
; CHECK: load i32, ptr
define void @by_sub_group(ptr %table, ptr %out, i32 %unit, i32 %lane) #0 {
  %first = shl i32 %unit, 3
  %id = add i32 %first, %lane
  %sub_group = lshr i32 %id, 3
  %from = getelementptr i32, ptr %table, i32 %sub_group
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i32 %lane
  store i32 %value, ptr %to
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2" }
