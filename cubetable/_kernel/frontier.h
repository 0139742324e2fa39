/* The hot loops of the breadth-first search in builders/frontier.py, which explains the idea.
 *
 * A list holds sorted keys as 16-bit gaps, from -1. A larger gap is a 0, then its low half, then its high half.
 */
#pragma once

#include "platform.h"

/* A list, and where its keys go: key k to map[k >> minor_bits] ^ map[majors + the low minor_bits of k]. */
typedef struct {
    const uint16_t *gaps;
    size_t length;
    const uint32_t *map;
    uint32_t majors, minor_bits;
} Source;

enum { BLOCK_BITS = 512 };

/* A set of keys. It is mostly empty, so `touched` has a byte for each block that may not be. */
typedef struct {
    uint64_t *words;
    uint8_t *touched;
    size_t blocks; /* a multiple of 8 */
} KeySet;

/* These return false if a key, or its image, is out of range. */
bool add_keys(KeySet set, Source source);
bool remove_keys(KeySet set, Source source);
bool paint_keys(uint8_t *entries, size_t count, Source source, uint8_t value);

/* The most 16-bit words that a list of so many keys of the set can take. */
size_t longest_list(KeySet set, size_t keys);

/* Empties the set into a list. Returns the list's length, or SIZE_MAX if it has no room, and sets `keys`. */
size_t drain_keys(KeySet set, uint16_t *gaps, size_t room, size_t *keys);

/* Packs entries of a byte each into `bytes` bytes, and counts the values of those bytes. `bits` is 2 or 4. */
void pack_entries(const uint8_t *entries, uint8_t *packed, size_t bytes, unsigned bits, uint64_t *byte_counts);
