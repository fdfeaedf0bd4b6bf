; Lanes leave a loop at different turns. Its counter is a scalar inside, and a vector outside.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @search.wide(
; CHECK: phi i64
; CHECK: load i32, ptr
; CHECK: select <16 x i1> {{.*}}, <16 x i64>
; CHECK: store <16 x i64>
define void @search(ptr %keys, ptr %found, i32 %lane) #0 {
entry:
  br label %turn
turn:
  %k = phi i64 [ 0, %entry ], [ %next, %turn ]
  %at = getelementptr i32, ptr %keys, i64 %k
  %key = load i32, ptr %at
  %next = add i64 %k, 1
  %done = icmp eq i32 %key, %lane
  br i1 %done, label %end, label %turn
end:
  %p = getelementptr i64, ptr %found, i32 %lane
  store i64 %k, ptr %p
  ret void
}

; A vector load would not be volatile, and LLVM would take it out of the loop.
; CHECK-LABEL: @wait_for_all.wide(
; CHECK: load volatile i32
define void @wait_for_all(ptr %flags, i32 %lane) #0 {
entry:
  %own = getelementptr i32, ptr %flags, i32 %lane
  br label %turn
turn:
  %flag = load volatile i32, ptr %own
  %unset = icmp eq i32 %flag, 0
  %waiting = call i64 @heddle_ballot(i1 %unset)
  %done = icmp eq i64 %waiting, 0
  br i1 %done, label %end, label %turn
end:
  ret void
}

declare i64 @heddle_ballot(i1)

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
