; A branch on which lanes disagree becomes a mask, and one on which they agree stays.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @divergent.wide(
; CHECK: icmp ult <16 x i32>
; CHECK: icmp ne i16 {{.*}}, 0
; CHECK: call void @llvm.masked.store.v16i32
define void @divergent(ptr %x, i32 %n, i32 %lane) #0 {
  %inside = icmp ult i32 %lane, %n
  br i1 %inside, label %write, label %end
write:
  %p = getelementptr i32, ptr %x, i32 %lane
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: @uniform.wide(
; CHECK: br i1 %1
; CHECK-NOT: masked
; CHECK: store <16 x i32>
define void @uniform(ptr %x, i1 %wanted, i32 %lane) #0 {
  br i1 %wanted, label %write, label %end
write:
  %p = getelementptr i32, ptr %x, i32 %lane
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

; A failed assertion leaves the other lanes unmasked.
; CHECK-LABEL: @assertion.wide(
; CHECK-NOT: masked
; CHECK-DAG: call void @fail(i32
; CHECK-DAG: store <16 x i32>
define void @assertion(ptr %x, i32 %n, i32 %lane) #0 {
  %wrong = icmp eq i32 %lane, %n
  br i1 %wrong, label %failed, label %write
failed:
  call void @fail(i32 %lane)
  unreachable
write:
  %p = getelementptr i32, ptr %x, i32 %lane
  store i32 1, ptr %p
  ret void
}

declare void @fail(i32) noreturn

; A few operations on floats are not worth a branch.
; CHECK-LABEL: @short_arm.wide(
; CHECK-NOT: icmp ne i16
; CHECK: fdiv <16 x float>
; CHECK: select <16 x i1>
define void @short_arm(ptr %x, i32 %lane) #0 {
entry:
  %p = getelementptr float, ptr %x, i32 %lane
  %old = load float, ptr %p
  %positive = fcmp ogt float %old, 0.0
  br i1 %positive, label %invert, label %end
invert:
  %inverse = fdiv float 1.0, %old
  %third = fdiv float %inverse, 3.0
  br label %end
end:
  %new = phi float [ %old, %entry ], [ %third, %invert ]
  store float %new, ptr %p
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
