; Addresses that fall, and the fields of small structs, need no gather.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @reverse.wide(
; CHECK: getelementptr i8, ptr {{.*}}, i64 -60
; CHECK: load <16 x i32>
; CHECK: shufflevector {{.*}} <i32 15, i32 14,
define void @reverse(ptr %last, ptr %out, i32 %lane) #0 {
  %i = zext i32 %lane to i64
  %back = sub i64 0, %i
  %from = getelementptr i32, ptr %last, i64 %back
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i64 %i
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @swap_fields.wide(
; CHECK-COUNT-2: @llvm.masked.load.v16f32
; CHECK-NOT: load
; CHECK-COUNT-2: @llvm.masked.store.v16f32
; CHECK-NOT: store
; CHECK: ret void
define void @swap_fields(ptr %points, i32 %lane) #0 {
  %px = getelementptr { float, float }, ptr %points, i32 %lane, i32 0
  %py = getelementptr { float, float }, ptr %points, i32 %lane, i32 1
  %x = load float, ptr %px
  %y = load float, ptr %py
  store float %y, ptr %px
  store float %x, ptr %py
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
