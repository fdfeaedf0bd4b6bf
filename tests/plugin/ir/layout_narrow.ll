; A vector is no longer than the rows that the kernel makes of its ids.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define internal void @item.widened(
; CHECK-NOT: scatter
; CHECK: store <16 x i32>
; CHECK-NOT: scatter
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
  %row = udiv i32 %id, 16
  %column = urem i32 %id, 16
  %p = getelementptr [100 x i32], ptr %local, i32 %row, i32 %column
  store i32 %id, ptr %p
  ret void
}

@description = constant { i32, i32, i32, i32, i32, i32 } { i32 32, i32 64, i32 64, i32 1, i32 1, i32 0 }

define void @launch(ptr %launch, ptr %group, ptr %local, ptr %states) #0 {
  call void @heddle_run_group(ptr @item, ptr @description, i32 0, ptr %launch, ptr %group, ptr %local, ptr %states, i32 64, i32 1, i32 1)
  ret void
}

declare void @heddle_run_group(ptr, ptr, i32, ptr, ptr, ptr, ptr, i32, i32, i32)

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
