// g++ leaves memcpy, memmove and memset to the sanitizer's library, which the checked build does not link. So
// heddle::check puts this file before every source, and the three get the names that clang calls by itself.
#pragma once

extern "C" {
void* memcpy(void* __restrict, const void* __restrict, __SIZE_TYPE__) noexcept __asm__("__tsan_memcpy");
void* memmove(void*, const void*, __SIZE_TYPE__) noexcept __asm__("__tsan_memmove");
void* memset(void*, int, __SIZE_TYPE__) noexcept __asm__("__tsan_memset");
}

// As std::copy and std::fill spell them. With a constant size these would become moves that nothing sees. Only calls
// are replaced, so that __has_builtin still gets the names.
#define __builtin_memcpy(...) ::memcpy(__VA_ARGS__)
#define __builtin_memmove(...) ::memmove(__VA_ARGS__)
#define __builtin_memset(...) ::memset(__VA_ARGS__)
