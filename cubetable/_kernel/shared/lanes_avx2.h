/* Byte operations on two lanes, in one AVX2 register. */
#pragma once

#include <immintrin.h>

#include "platform.h"

typedef __m256i Cube;

INLINE Cube load(const uint8_t *bytes) { return _mm256_loadu_si256((const __m256i *)(const void *)bytes); }
INLINE void store(uint8_t *bytes, Cube cube) { _mm256_storeu_si256((__m256i *)(void *)bytes, cube); }

INLINE Cube lanes(uint8_t low, uint8_t high) {
    long long ones = 0x0101010101010101;
    return _mm256_setr_epi64x(low * ones, low * ones, high * ones, high * ones);
}

INLINE Cube both(Cube a, Cube b) { return _mm256_and_si256(a, b); }
INLINE Cube add(Cube a, Cube b) { return _mm256_add_epi8(a, b); }
INLINE Cube subtract(Cube a, Cube b) { return _mm256_sub_epi8(a, b); }
INLINE Cube least(Cube a, Cube b) { return _mm256_min_epu8(a, b); }
INLINE Cube same(Cube a, Cube b) { return _mm256_cmpeq_epi8(a, b); }

/* Within each lane, by the low nibble of each index. */
INLINE Cube shuffle(Cube table, Cube indexes) { return _mm256_shuffle_epi8(table, indexes); }

/* The low nibbles must be 0. */
INLINE Cube high_nibbles(Cube cube) { return _mm256_srli_epi16(cube, 4); }

INLINE Cube edges_twice(Cube cube) { return _mm256_permute4x64_epi64(cube, 0x44); }
INLINE uint64_t corners_of(Cube cube) { return (uint64_t)_mm_cvtsi128_si64(_mm256_extracti128_si256(cube, 1)); }

/* That bit of each of the 32 bytes. */
INLINE uint32_t bits_of(Cube cube, unsigned bit) {
    return (uint32_t)_mm256_movemask_epi8(bit == 7 ? cube : _mm256_slli_epi16(cube, (int)(7 - bit)));
}
