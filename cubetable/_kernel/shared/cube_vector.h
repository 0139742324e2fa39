/* The cube interface of cube.h on two lanes of 16 bytes, edges and corners, so that a move is one shuffle. */
#pragma once

#include "edge_pattern.h"

#ifdef BACKEND_AVX2
#include "lanes_avx2.h"
#else
#include "lanes_neon.h"
#endif

INLINE Cube orientations_of(Cube cube) { return both(cube, lanes(0x30, 0x30)); }

INLINE Cube add_orientations(Cube cube, Cube orientations) {
    Cube sum = add(cube, orientations);
    /* Below the modulus the difference wraps round to a large byte, and loses. */
    return least(sum, subtract(sum, lanes(0x20, 0x30)));
}

INLINE Cube multiply(Cube first, Cube second) {
    return add_orientations(shuffle(first, second), orientations_of(second));
}

INLINE Cube conjugate(Cube cube, const Symmetry *symmetry) {
    Cube moved = shuffle(cube, load(symmetry->source));
    Cube orientations = shuffle(load(symmetry->handedness), high_nibbles(orientations_of(moved)));
    Cube renamed = shuffle(load(symmetry->image), moved);
    return add_orientations(add_orientations(renamed, orientations), load(symmetry->slot_twist));
}

INLINE bool equal(Cube a, Cube b) { return bits_of(same(a, b), 7) == UINT32_MAX; }

INLINE uint32_t edge_bits(Cube cube, unsigned bit) { return bits_of(cube, bit) & 0xFFF; }

INLINE uint32_t corner_bits(Cube cube, unsigned bit) { return bits_of(cube, bit) >> CORNER_LANE & 0xFF; }

INLINE EdgePattern edge_pattern(Cube cube, const Symmetry *symmetry) {
    /* The low lane gets slots 0-5, then 0-9; the high lane 6-11 twice. So the flips lie in a row from byte 6. */
    Cube moved = shuffle(edges_twice(cube), load(symmetry->flag_source));
    Cube flags = same(both(moved, lanes(0x0C, 0x0C)), load(symmetry->flag_slice));
    return (EdgePattern){bits_of(flags, 7), bits_of(moved, 4) >> 6};
}
