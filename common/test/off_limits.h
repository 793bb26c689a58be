/* Guard bytes show a stray write. Under AddressSanitizer, these make a stray read fatal too. */
#pragma once

#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define UPSW_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define UPSW_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#endif

#if UPSW_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define forbid_bytes __asan_poison_memory_region
#define allow_bytes __asan_unpoison_memory_region
#else
static inline void forbid_bytes(const void *start, size_t bytes) {}
static inline void allow_bytes(const void *start, size_t bytes) {}
#endif
