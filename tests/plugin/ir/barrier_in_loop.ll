; What all items share is kept once.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; The pointer is the item's start plus a count for all, so nothing goes to the frame or is gathered.
; CHECK-LABEL: define internal void @item.widened(
; CHECK-NOT: alloca
; CHECK-NOT: scatter
; CHECK-NOT: heddle_next_region
; CHECK: store <32 x i32>
; CHECK-NOT: scatter
; CHECK-NOT: heddle_next_region
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
entry:
  %turns = load i32, ptr %launch
  %start = getelementptr i32, ptr %local, i32 %id
  br label %turn
turn:
  %k = phi i32 [ 0, %entry ], [ %next, %turn ]
  %p = phi ptr [ %start, %entry ], [ %further, %turn ]
  store i32 %k, ptr %p
  call void @heddle_group_barrier(ptr @name)
  %further = getelementptr i32, ptr %p, i64 64
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %turn, label %end
end:
  ret void
}

@description = constant { i32, i32, i32, i32, i32, i32 } { i32 32, i32 64, i32 64, i32 1, i32 1, i32 0 }
@name = constant [2 x i8] c"b\00"

define i32 @launch(ptr %launch, ptr %group, ptr %local, ptr %states) #0 {
  call void @heddle_run_group(ptr @item, ptr @description, i32 0, ptr %launch, ptr %group, ptr %local, ptr %states, i32 64, i32 1, i32 1)
  %multiple = call i32 @heddle_row_multiple(ptr @item, ptr @description)
  ret i32 %multiple
}

declare void @heddle_run_group(ptr, ptr, i32, ptr, ptr, ptr, ptr, i32, i32, i32)
declare i32 @heddle_row_multiple(ptr, ptr)
declare void @heddle_group_barrier(ptr)

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
