/* The few things that C11 leaves to the compiler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the tables hold little-endian numbers"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define HAVE_AVX2_BACKEND 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define HAVE_NEON_BACKEND 1
#endif

#ifdef _MSC_VER
#include <intrin.h>
#define INLINE static __forceinline

#ifdef HAVE_AVX2_BACKEND
INLINE void prefetch(const void *at) { _mm_prefetch((const char *)at, _MM_HINT_T1); }
INLINE void prefetch_closely(const void *at) { _mm_prefetch((const char *)at, _MM_HINT_T0); }
#else
#define prefetch __prefetch
#define prefetch_closely __prefetch
#endif

INLINE unsigned lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}

INLINE uint64_t shared_read(const uint64_t *at) { return *(const volatile uint64_t *)at; }

INLINE uint64_t shared_add(uint64_t *at, uint64_t amount) {
    return (uint64_t)_InterlockedExchangeAdd64((volatile __int64 *)at, (__int64)amount);
}

INLINE bool shared_replace(uint64_t *at, uint64_t old, uint64_t value) {
    return (uint64_t)_InterlockedCompareExchange64((volatile __int64 *)at, (__int64)value, (__int64)old) == old;
}
#else
#define INLINE static inline __attribute__((always_inline))

/* Into the second-level cache: a line that is read once should not push the nodes out of the first. */
INLINE void prefetch(const void *at) { __builtin_prefetch(at, 0, 2); }

INLINE void prefetch_closely(const void *at) { __builtin_prefetch(at); }

INLINE unsigned lowest_bit(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }

/* Words that threads share. None of them guards other memory, so no ordering is needed. */
INLINE uint64_t shared_read(const uint64_t *at) { return __atomic_load_n(at, __ATOMIC_RELAXED); }

INLINE uint64_t shared_add(uint64_t *at, uint64_t amount) { return __atomic_fetch_add(at, amount, __ATOMIC_RELAXED); }

INLINE bool shared_replace(uint64_t *at, uint64_t old, uint64_t value) {
    return __atomic_compare_exchange_n(at, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
#endif

/* Some CPUs drop prefetches that come faster than memory answers. They cannot drop a read. */
INLINE void touch(const void *at) { (void)*(const volatile uint8_t *)at; }

INLINE unsigned count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

INLINE uint64_t read_word(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

INLINE double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* This clock can be set back, which then ends a slice of work early instead of stretching it. */
INLINE bool elapsed(double start, double seconds) {
    double passed = now() - start;
    return passed >= seconds || passed < 0;
}
