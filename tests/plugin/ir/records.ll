; Each lane moves its neighbouring fields at once, wherever they are.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @scattered.wide(
; CHECK-NOT: @llvm.masked
; CHECK-COUNT-16: load <2 x double>
; CHECK-NOT: @llvm.masked
; CHECK: store <2 x double>
; CHECK-NOT: @llvm.masked
define void @scattered(ptr %points, i32 %pitch, i32 %lane) #0 {
  %i = mul nsw i32 %lane, %pitch
  %j = add nsw i32 %i, 1
  %px = getelementptr double, ptr %points, i32 %i
  %py = getelementptr double, ptr %points, i32 %j
  %x = load double, ptr %px
  %y = load double, ptr %py
  store double %y, ptr %px
  store double %x, ptr %py
  ret void
}

; The second index may wrap.
; CHECK-LABEL: @not_neighbours.wide(
; CHECK-COUNT-2: call void @llvm.masked.scatter
define void @not_neighbours(ptr %points, i32 %pitch, i32 %lane) #0 {
  %i = mul i32 %lane, %pitch
  %j = add i32 %i, 1
  %px = getelementptr double, ptr %points, i32 %i
  %py = getelementptr double, ptr %points, i32 %j
  store double 1.0, ptr %px
  store double 2.0, ptr %py
  ret void
}

; CHECK-LABEL: @bytes_of_a_word.wide(
; CHECK-NOT: store
; CHECK: store <16 x i32>
; CHECK-NOT: store
define void @bytes_of_a_word(ptr %pairs, i16 %n, i32 %lane) #0 {
  %low = getelementptr [2 x i16], ptr %pairs, i32 %lane, i32 0
  %high = getelementptr [2 x i16], ptr %pairs, i32 %lane, i32 1
  %own = trunc i32 %lane to i16
  store i16 %own, ptr %low
  store i16 %n, ptr %high
  ret void
}

; CHECK-LABEL: @row_sums.wide(
; CHECK-COUNT-16: load <4 x float>
define void @row_sums(ptr %rows, ptr %sums, i64 %n, i32 %lane) #0 {
entry:
  %i = zext i32 %lane to i64
  %first = mul i64 %i, %n
  %row = getelementptr float, ptr %rows, i64 %first
  br label %turn
turn:
  %k = phi i64 [ 0, %entry ], [ %next, %turn ]
  %sum = phi float [ 0.0, %entry ], [ %more, %turn ]
  %at = getelementptr float, ptr %row, i64 %k
  %term = load float, ptr %at
  %more = fadd float %sum, %term
  %next = add nuw i64 %k, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %turn
end:
  %to = getelementptr float, ptr %sums, i64 %i
  store float %more, ptr %to
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
