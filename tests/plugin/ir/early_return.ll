; Where items may part, each notes where it stopped, and the runtime compares.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define internal void @item.widened(
; CHECK: store <32 x i16>
; CHECK: call i32 @heddle_next_region(
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
  %p = getelementptr i32, ptr %local, i32 %id
  %own = load i32, ptr %p
  %leaves = icmp eq i32 %own, 0
  br i1 %leaves, label %end, label %wait
wait:
  call void @heddle_group_barrier(ptr @name)
  store i32 1, ptr %p
  br label %end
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
