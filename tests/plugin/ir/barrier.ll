; A barrier becomes the end of one loop over the group, and the start of the next.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define i32 @launch(
; CHECK-NEXT: call void @item.widened(
; CHECK-NEXT: ret i32 1

; The item's value goes to the frame, and its address is computed again.
; CHECK-LABEL: define internal void @item.widened(
; CHECK: alloca [320 x i8]
; CHECK: [[OWN:%.*]] = load <32 x i32>
; CHECK: store <32 x i32> [[OWN]]
; CHECK: br i1
; CHECK: [[AGAIN:%.*]] = load <32 x i32>
; CHECK: store <32 x i32> [[AGAIN]]
; CHECK-NOT: heddle_group_barrier
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
  %p = getelementptr i32, ptr %local, i32 %id
  %own = load i32, ptr %p
  call void @heddle_group_barrier(ptr @name)
  %mirror = getelementptr i32, ptr %p, i32 64
  store i32 %own, ptr %mirror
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
