; A load from one of two rows becomes a masked load from each.
; PASSES: heddle-widen<8>
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @selected.wide(
; CHECK-NOT: gather
; CHECK-COUNT-2: @llvm.masked.load.v8f32
; CHECK-NOT: gather
define void @selected(ptr %a, ptr %b, ptr %out, i32 %n, i32 %lane) #0 {
  %i = zext i32 %lane to i64
  %j = add i64 %i, 5
  %in_a = getelementptr float, ptr %a, i64 %i
  %in_b = getelementptr float, ptr %b, i64 %j
  %is_low = icmp ult i32 %lane, %n
  %from = select i1 %is_low, ptr %in_a, ptr %in_b
  %x = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store float %x, ptr %to
  ret void
}

; The first load can move into the arms, but the second must stay behind the store.
; CHECK-LABEL: @joined.wide(
; CHECK-NOT: gather
; CHECK-COUNT-2: @llvm.masked.load.v8f32
; CHECK: @llvm.masked.gather.v8i32
define void @joined(ptr %a, ptr %b, ptr %out, ptr %flag, i32 %n, i32 %lane) #0 {
entry:
  %i = zext i32 %lane to i64
  %j = add i64 %i, 5
  %in_a = getelementptr float, ptr %a, i64 %i
  %is_low = icmp ult i32 %lane, %n
  br i1 %is_low, label %join, label %high
high:
  store i32 1, ptr %flag
  %in_b = getelementptr float, ptr %b, i64 %j
  br label %join
join:
  %from = phi ptr [%in_a, %entry], [%in_b, %high]
  %x = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store float %x, ptr %to
  %again = load i32, ptr %from
  store i32 %again, ptr %in_a
  ret void
}

attributes #0 = { "target-features"="+sse2,+avx2" }
