/* The hot loops of the breadth-first search in builders/frontier.py, which explains the idea.
 *
 * A list holds sorted keys as 16-bit gaps, from -1. A larger gap is a 0, then its low half, then its high half.
 */
#pragma once

#include "../shared/platform.h"

/* A list, and where its keys go: key k to map[k >> minor_bits] ^ map[majors + the low minor_bits of k]. */
typedef struct {
    const uint16_t *gaps;
    size_t length;
    const uint32_t *map;
    uint32_t majors, minor_bits;
} Source;

typedef enum { SOUND, KEY_OUT_OF_RANGE, NO_MEMORY } Verdict;

typedef struct {
    uint16_t *gaps; /* for the caller to free */
    size_t length, keys;
} List;

/* The list of the images of the first `added` sources, less those of the others. All must be below `limit`. */
Verdict spread_keys(const Source *sources, size_t added, size_t count, uint32_t limit, List *list);

/* Sets the entry of each image. */
Verdict paint_keys(uint8_t *entries, size_t count, Source source, uint8_t value);

/* Packs entries of a byte each into `bytes` bytes, and counts the values of those bytes. `bits` is 2 or 4. */
void pack_entries(const uint8_t *entries, uint8_t *packed, size_t bytes, unsigned bits, uint64_t *byte_counts);
