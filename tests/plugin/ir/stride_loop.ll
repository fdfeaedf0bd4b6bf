; A loop over the grid whose `int` counter takes a step of 64 bits stays consecutive, and prefetches later turns.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define internal void @item.widened(
; CHECK-NOT: x i64>
; CHECK: call void @llvm.prefetch
; CHECK: call void @llvm.masked.store.v32i32
; CHECK-NOT: scatter
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
entry:
  %out = load ptr, ptr %launch
  %step = load i64, ptr %group
  %long = zext i32 %id to i64
  %global = add i64 %long, %step
  %start = trunc i64 %global to i32
  br label %turn
turn:
  %i = phi i32 [ %start, %entry ], [ %next, %turn ]
  %index = sext i32 %i to i64
  %p = getelementptr i32, ptr %out, i64 %index
  store i32 %i, ptr %p
  %sum = add i64 %index, %step
  %next = trunc i64 %sum to i32
  %again = icmp slt i32 %next, 100000
  br i1 %again, label %turn, label %end
end:
  ret void
}

@description = constant { i32, i32, i32, i32, i32, i32 } { i32 32, i32 64, i32 64, i32 1, i32 1, i32 0 }

define void @launch(ptr %launch, ptr %group, ptr %local, ptr %states) #0 {
  call void @heddle_run_group(ptr @item, ptr @description, i32 0, ptr %launch, ptr %group, ptr %local, ptr %states, i32 64, i32 1, i32 1)
  ret void
}

declare void @heddle_run_group(ptr, ptr, i32, ptr, ptr, ptr, ptr, i32, i32, i32)

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
