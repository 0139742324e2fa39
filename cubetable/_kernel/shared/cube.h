/* The cube interface. A source file picks its backend by defining BACKEND_AVX2 or BACKEND_NEON, or neither.
 *
 *   Cube load(bytes), void store(bytes, cube)
 *   Cube multiply(first, second)            the first cube, then the moves that make the second
 *   Cube conjugate(cube, symmetry)          the cube as seen after turning or mirroring all of space
 *   bool equal(a, b)
 *   uint64_t corners_of(cube)               a byte a slot
 *   uint32_t edge_bits(cube, bit)           that bit of each edge slot's byte; likewise corner_bits
 *   EdgePattern edge_pattern(cube, symmetry)   of the conjugate, and cheaper than making it
 */
#pragma once

#if defined(BACKEND_AVX2) || defined(BACKEND_NEON)
#include "cube_vector.h"
#else
#include "cube_portable.h"
#endif

static const uint8_t SOLVED[CUBE_BYTES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                                           0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE Cube move_cube(const Lookups *lookups, unsigned move) { return load(lookups->moves[move]); }

INLINE void invert(uint8_t *inverse, const uint8_t *cube) {
    memcpy(inverse, SOLVED, CUBE_BYTES);
    for (unsigned slot = 0; slot < EDGES; slot++) inverse[cube[slot] & 15] = (uint8_t)(slot | (cube[slot] & 0x10));
    for (unsigned slot = 0; slot < CORNERS; slot++) {
        unsigned corner = cube[CORNER_LANE + slot];
        /* Exchanging its two bits negates a twist. */
        inverse[CORNER_LANE + (corner & 7)] = (uint8_t)(slot | (corner << 1 & 0x20) | (corner >> 1 & 0x10));
    }
}
