/* The best bound that the tables give for each of many cubes, with no search. Compiled once for each body. */
#pragma once

#include "probe.h"

enum { BOUNDS_BATCH = 32 };

INLINE unsigned larger(unsigned a, unsigned b) { return a > b ? a : b; }

static unsigned near_bound(const OptimalTables *tables, const uint8_t *cube) {
    uint64_t hash = near_hash(&tables->lookups, load(cube));
    unsigned code = two_bits(tables->ball, (size_t)(hash >> (64 - BALL_BITS)));
    return code ? tables->radius - 2 + code : nibble(tables->core, (size_t)(hash >> (64 - CORE_BITS)));
}

static void find_bounds(const OptimalTables *tables, const uint8_t *cubes, uint8_t *bounds, size_t count) {
    const Lookups lookups = tables->lookups;
    for (size_t first = 0; first < count; first += BOUNDS_BATCH) {
        size_t size = count - first < BOUNDS_BATCH ? count - first : BOUNDS_BATCH, corners[BOUNDS_BATCH];
        uint8_t inverses[BOUNDS_BATCH][CUBE_BYTES];
        Probe probes[BOUNDS_BATCH][2];
        for (size_t i = 0; i < size; i++) {
            const uint8_t *cube = cubes + (first + i) * CUBE_BYTES;
            probes[i][0] = send_probe(tables, cube);
            corners[i] = corners_index(&lookups, load(cube));
            prefetch(tables->corners + corners[i] / 2);
            invert(inverses[i], cube);
        }
        for (size_t i = 0; i < size; i++) probes[i][1] = send_probe(tables, inverses[i]);
        for (size_t i = 0; i < size; i++) {
            const uint8_t *cube = cubes + (first + i) * CUBE_BYTES;
            unsigned bound = larger(probed_bound(tables->base, probes[i][0]), probed_bound(tables->base, probes[i][1]));
            if (!bound) bound = larger(near_bound(tables, cube), near_bound(tables, inverses[i]));
            unsigned corner_bound = nibble(tables->corners, corners[i]);
            bound = larger(bound, corner_bound);
            /* In quarter turns, the corners' exact distance has the parity of the cube's. */
            bounds[first + i] = (uint8_t)(bound + ((bound ^ corner_bound) & (tables->half_cost - 1)));
        }
    }
}
