; An index that may wrap between lanes is tested, unless wrapping would be undefined.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @may_wrap.wide(
; CHECK: icmp eq i64
; CHECK: br i1
; CHECK-DAG: store <8 x i32>
; CHECK-DAG: store i32 1
define void @may_wrap(ptr %x, i32 %first, i32 %lane) #0 {
  %id = add i32 %first, %lane
  %i = zext i32 %id to i64
  %p = getelementptr i32, ptr %x, i64 %i
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @cannot_wrap.wide(
; CHECK-NOT: br i1
; CHECK: store <8 x i32>
; CHECK-NOT: store
define void @cannot_wrap(ptr %x, i32 %first, i32 %lane) #0 {
  %id = add nsw i32 %first, %lane
  %i = sext i32 %id to i64
  %p = getelementptr i32, ptr %x, i64 %i
  store i32 1, ptr %p
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2" }
