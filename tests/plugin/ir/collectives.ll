; Shuffles and ballots stay in registers.
; PASSES: heddle-widen<4>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @exchange.wide(
; CHECK-NOT: alloca
; CHECK: shufflevector <4 x i32> {{.*}}, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
; CHECK: @llvm.x86.avx2.permd
; CHECK: bitcast <4 x i1> {{.*}} to i4
; CHECK: store i64
define void @exchange(ptr %x, ptr %votes, i32 %lane) #0 {
  %p = getelementptr i32, ptr %x, i32 %lane
  %own = load i32, ptr %p
  %partner = xor i32 %lane, 1
  %theirs = call i32 @heddle_shuffle(i32 %own, i32 %partner)
  %chosen = call i32 @heddle_shuffle(i32 %own, i32 %theirs)
  %yes = icmp eq i32 %chosen, 0
  %ballot = call i64 @heddle_ballot(i1 %yes)
  store i64 %ballot, ptr %votes
  ret void
}

declare i32 @heddle_shuffle(i32, i32)
declare i64 @heddle_ballot(i1)

attributes #0 = { "target-features"="+sse2,+avx2" }
