; The lanes' copies of an array are interleaved, so one index is one vector.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @remember.wide(
; CHECK: alloca [512 x i8]
; CHECK-NOT: gather
; CHECK: store <8 x i32>
; CHECK: load <8 x i32>
define void @remember(ptr %out, i64 %j, i64 %k, i32 %lane) #0 {
  %own = alloca [16 x i32]
  %at_j = getelementptr i32, ptr %own, i64 %j
  store i32 %lane, ptr %at_j
  %at_k = getelementptr i32, ptr %own, i64 %k
  %value = load i32, ptr %at_k
  %to = getelementptr i32, ptr %out, i32 %lane
  store i32 %value, ptr %to
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2" }
