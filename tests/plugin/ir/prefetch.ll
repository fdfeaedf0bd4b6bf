; The next group starts 16 rows further down.
; PASSES: heddle
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define internal void @item.widened(
; CHECK: getelementptr i8, ptr {{.*}}, i64 64000
; CHECK: call void @llvm.prefetch
define void @item(ptr %launch, ptr %group, ptr %local, ptr %fibers, i32 %nx, i32 %ny, i32 %nz, i32 %x, i32 %y, i32 %z, i32 %id) #0 {
  %out = load ptr, ptr %launch
  %second = getelementptr i64, ptr %group, i64 1
  %g = load i64, ptr %second
  %row = mul i64 %g, 16
  %p = getelementptr [1000 x i32], ptr %out, i64 %row, i32 %x
  store i32 %id, ptr %p
  ret void
}

@description = constant { i32, i32, i32, i32, i32, i32 } { i32 32, i32 512, i32 32, i32 16, i32 1, i32 0 }

define void @launch(ptr %launch, ptr %group, ptr %local, ptr %states) #0 {
  call void @heddle_run_group(ptr @item, ptr @description, i32 0, ptr %launch, ptr %group, ptr %local, ptr %states, i32 32, i32 16, i32 1)
  ret void
}

declare void @heddle_run_group(ptr, ptr, i32, ptr, ptr, ptr, ptr, i32, i32, i32)

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
