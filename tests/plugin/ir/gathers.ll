; An index that follows from the ids is tested for cheaper forms. One from the data is not.
; PASSES: heddle-widen<16>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @clamped.wide(
; CHECK: load <16 x float>
; CHECK: @llvm.x86.avx512.vpermi2var.d.512
; CHECK: @llvm.masked.gather
define void @clamped(ptr %in, ptr %out, i32 %most, i32 %lane) #0 {
  %i = call i32 @llvm.smin.i32(i32 %lane, i32 %most)
  %from = getelementptr float, ptr %in, i32 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i32 %lane
  store float %value, ptr %to
  ret void
}

; CHECK-LABEL: @looked_up.wide(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.scatter
define void @looked_up(ptr %tables, i32 %lane) #0 {
  %indices = load ptr, ptr %tables
  %from = getelementptr i32, ptr %indices, i32 %lane
  %i = load i32, ptr %from
  %to = getelementptr float, ptr %tables, i32 %i
  store float 1.0, ptr %to
  ret void
}

; CHECK-LABEL: @compaction.wide(
; CHECK: @llvm.x86.avx512.mask.compress
; CHECK: @llvm.masked.scatter
define void @compaction(ptr %out, i32 %kept, i32 %lane) #0 {
  %bit = shl i32 1, %lane
  %own = and i32 %kept, %bit
  %keeps = icmp ne i32 %own, 0
  br i1 %keeps, label %write, label %end
write:
  %lower = sub i32 %bit, 1
  %before = and i32 %kept, %lower
  %rank = call i32 @llvm.ctpop.i32(i32 %before)
  %to = getelementptr i32, ptr %out, i32 %rank
  store i32 %lane, ptr %to
  br label %end
end:
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2,+avx512f,+avx512vl,+avx512bw,+avx512dq" }
