; Lanes share one atomic on one address, and take turns on several.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @total.wide(
; CHECK-NOT: br i1
; CHECK: atomicrmw add ptr %0
define void @total(ptr %sum, i32 %lane) #0 {
  atomicrmw add ptr %sum, i32 %lane monotonic
  ret void
}

; CHECK-LABEL: @each.wide(
; CHECK: phi i64
; CHECK: atomicrmw add
; CHECK: br i1
define void @each(ptr %sums, i32 %lane) #0 {
  %p = getelementptr i32, ptr %sums, i32 %lane
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @unless_zero.wide(
; CHECK: icmp ne <8 x i32> %{{.*}}, zeroinitializer
; CHECK: @llvm.cttz
; CHECK: atomicrmw add {{.*}} monotonic
; CHECK-NOT: @llvm.cttz
; CHECK: atomicrmw add {{.*}} release
define void @unless_zero(ptr %sums, ptr %counts, i32 %lane) #0 {
  %from = getelementptr i32, ptr %counts, i32 %lane
  %count = load i32, ptr %from
  %to = getelementptr i32, ptr %sums, i32 %lane
  atomicrmw add ptr %to, i32 %count monotonic
  atomicrmw add ptr %to, i32 %count release
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2" }
