#include "legality.h"

/* The parity of a lane's order, or -1 unless it holds each piece once and its orientations add up to whole turns. */
INLINE int parity_of(const uint8_t *lane, unsigned pieces, unsigned modulus) {
    const uint64_t each = 0x0101010101010101, spare = ~UINT64_C(0) << (pieces - 8) * 8;
    uint64_t low = read_word(lane), high = read_word(lane + 8);
    uint64_t low_turns = low >> 4 & 15 * each, high_turns = high >> 4 & 15 * each;
    if ((high & spare) != (0x0F0E0D0C0B0A0908 & spare)) return -1;
    if (((low_turns + (16 - modulus) * each) | (high_turns + (16 - modulus) * each)) & 16 * each) return -1;
    if (((low_turns + high_turns) * each >> 56) % modulus) return -1;
    /* Bit p of `above` says whether an odd number of the pieces so far are higher than p. */
    unsigned seen = 0, above = 0, exchanges = 0;
    for (unsigned slot = 0; slot < pieces; slot++) {
        unsigned bit = 1u << (lane[slot] & 15);
        seen |= bit;
        exchanges ^= above & bit;
        above ^= bit - 1;
    }
    return seen == (1u << pieces) - 1 ? 0x6996 >> ((exchanges ^ exchanges >> 4 ^ exchanges >> 8) & 15) & 1 : -1;
}

unsigned corner_parity(const uint8_t *cube) { return (unsigned)parity_of(cube + CORNER_LANE, CORNERS, 3); }

bool is_legal(const uint8_t *cube) {
    int parity = parity_of(cube, EDGES, 2);
    return parity >= 0 && parity == parity_of(cube + CORNER_LANE, CORNERS, 3);
}
