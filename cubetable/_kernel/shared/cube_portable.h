/* The cube interface of cube.h, a piece at a time. */
#pragma once

#include "edge_pattern.h"

typedef struct {
    uint8_t slots[CUBE_BYTES];
} Cube;

INLINE Cube load(const uint8_t *bytes) {
    Cube cube;
    memcpy(&cube, bytes, sizeof cube);
    return cube;
}

INLINE void store(uint8_t *bytes, Cube cube) { memcpy(bytes, &cube, sizeof cube); }

INLINE bool equal(Cube a, Cube b) { return memcmp(&a, &b, sizeof a) == 0; }

INLINE uint8_t twisted(unsigned corner, unsigned twist) {
    unsigned sum = corner + (twist & 0x30);
    return (uint8_t)(sum >= 0x30 ? sum - 0x30 : sum);
}

INLINE Cube multiply(Cube first, Cube second) {
    Cube product = first;
    for (unsigned slot = 0; slot < EDGES; slot++)
        product.slots[slot] = (uint8_t)(first.slots[second.slots[slot] & 15] ^ (second.slots[slot] & 0x10));
    for (unsigned slot = CORNER_LANE; slot < CORNER_LANE + CORNERS; slot++)
        product.slots[slot] = twisted(first.slots[CORNER_LANE + (second.slots[slot] & 7)], second.slots[slot]);
    return product;
}

INLINE uint8_t conjugate_edge(const Cube *cube, const Symmetry *symmetry, unsigned slot) {
    unsigned edge = cube->slots[symmetry->source[slot] & 15];
    return (uint8_t)(symmetry->image[edge & 15] | (edge & 0x10));
}

INLINE Cube conjugate(Cube cube, const Symmetry *symmetry) {
    Cube result = cube;
    for (unsigned slot = 0; slot < EDGES; slot++) result.slots[slot] = conjugate_edge(&cube, symmetry, slot);
    for (unsigned slot = CORNER_LANE; slot < CORNER_LANE + CORNERS; slot++) {
        unsigned corner = cube.slots[CORNER_LANE + (symmetry->source[slot] & 7)];
        unsigned renamed = symmetry->image[CORNER_LANE + (corner & 7)];
        unsigned twist = symmetry->handedness[CORNER_LANE + (corner >> 4)];
        result.slots[slot] = twisted(twisted(renamed, twist), symmetry->slot_twist[slot]);
    }
    return result;
}

INLINE uint64_t corners_of(Cube cube) { return read_word(cube.slots + CORNER_LANE); }

/* The product moves that bit of each of eight bytes into the top byte. */
INLINE uint32_t bits_of(const uint8_t *bytes, unsigned bit) {
    return (uint32_t)((read_word(bytes) >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

INLINE uint32_t edge_bits(Cube cube, unsigned bit) {
    return bits_of(cube.slots, bit) | bits_of(cube.slots + 4, bit) << 4;
}

INLINE uint32_t corner_bits(Cube cube, unsigned bit) { return bits_of(cube.slots + CORNER_LANE, bit); }

INLINE EdgePattern edge_pattern(Cube cube, const Symmetry *symmetry) {
    static const uint32_t flag_of_slice[4] = {1, 1 << 6, 0, 0};
    EdgePattern pattern = {0, 0};
    for (unsigned slot = 0; slot < EDGES; slot++) {
        uint32_t edge = conjugate_edge(&cube, symmetry, slot);
        pattern.flags |= flag_of_slice[edge >> 2 & 3] << (slot < 6 ? slot : slot + 10);
        pattern.flips |= edge >> 4 << slot;
    }
    return pattern;
}
