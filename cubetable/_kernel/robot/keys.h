/* Where a cube's endings and finishes lie. audit/robot.py is the readable twin. */
#pragma once

#include "../shared/indexes.h"
#include "robot.h"

/* A cube as a table sees it, and the hash of what that table asks of it. */
typedef struct {
    Cube cube;
    uint64_t hash;
    unsigned symmetry;
} Key;

INLINE Key ending_key(const Lookups *lookups, Cube cube) {
    Fold fold = lookups->twist_folds[twist_of(corners_of(cube))];
    cube = folded(lookups, cube, fold);
    uint64_t hash = (folded_first_index(lookups, cube, fold) + 1) * 0x9E3779B97F4A7C15;
    return (Key){cube, (hash ^ hash >> 32) * 0xD6E8FEB86659FD93, fold.symmetry};
}

INLINE Key finish_key(const Lookups *lookups, Cube cube) {
    Fold fold = order_fold(lookups, cube);
    cube = folded(lookups, cube, fold);
    return (Key){cube, hash_of(cube), fold.symmetry};
}

/* From the top, a hash holds its bucket in up to 24 bits, two of the filter's bits in five each, and its check. */
INLINE Bucket *bucket_of(const Sequences *table, uint64_t hash) {
    return table->buckets + (hash >> (64 - table->bucket_bits));
}

INLINE uint32_t filter_of(uint64_t hash) { return 1u << (hash >> 35 & 31) | 1u << (hash >> 30 & 31); }

INLINE uint64_t check_of(uint64_t hash) { return hash >> 20 & 1023; }

INLINE Cube turned(const TurnSet *turns, Cube cube, unsigned turn) { return multiply(cube, load(turns->cubes[turn])); }
