/* The operations of lanes_avx2.h, in two NEON registers. */
#pragma once

#include <arm_neon.h>

#include "platform.h"

typedef struct {
    uint8x16_t low, high;
} Cube;

INLINE Cube load(const uint8_t *bytes) { return (Cube){vld1q_u8(bytes), vld1q_u8(bytes + 16)}; }

INLINE void store(uint8_t *bytes, Cube cube) {
    vst1q_u8(bytes, cube.low);
    vst1q_u8(bytes + 16, cube.high);
}

INLINE Cube lanes(uint8_t low, uint8_t high) { return (Cube){vdupq_n_u8(low), vdupq_n_u8(high)}; }

INLINE Cube both(Cube a, Cube b) { return (Cube){vandq_u8(a.low, b.low), vandq_u8(a.high, b.high)}; }
INLINE Cube add(Cube a, Cube b) { return (Cube){vaddq_u8(a.low, b.low), vaddq_u8(a.high, b.high)}; }
INLINE Cube subtract(Cube a, Cube b) { return (Cube){vsubq_u8(a.low, b.low), vsubq_u8(a.high, b.high)}; }
INLINE Cube least(Cube a, Cube b) { return (Cube){vminq_u8(a.low, b.low), vminq_u8(a.high, b.high)}; }
INLINE Cube same(Cube a, Cube b) { return (Cube){vceqq_u8(a.low, b.low), vceqq_u8(a.high, b.high)}; }

INLINE Cube shuffle(Cube table, Cube indexes) {
    indexes = both(indexes, lanes(15, 15));
    return (Cube){vqtbl1q_u8(table.low, indexes.low), vqtbl1q_u8(table.high, indexes.high)};
}

INLINE Cube high_nibbles(Cube cube) { return (Cube){vshrq_n_u8(cube.low, 4), vshrq_n_u8(cube.high, 4)}; }

INLINE Cube edges_twice(Cube cube) { return (Cube){cube.low, cube.low}; }
INLINE uint64_t corners_of(Cube cube) { return vgetq_lane_u64(vreinterpretq_u64_u8(cube.high), 0); }

/* Each byte becomes the weight of its place among eight, and three pairwise sums gather them. */
INLINE uint32_t bits_of(Cube cube, unsigned bit) {
    uint8x16_t wanted = vdupq_n_u8((uint8_t)(1 << bit));
    uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t low = vandq_u8(vtstq_u8(cube.low, wanted), weights);
    uint8x16_t sums = vpaddq_u8(low, vandq_u8(vtstq_u8(cube.high, wanted), weights));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}
