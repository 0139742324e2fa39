#include "frontier.h"

#include <stdlib.h>

enum { LOOK_AHEAD = 512 }; /* the maps are too many to stay in the cache, but keys go through one in order */

/* Runs `action` with `image` set to the image of each key. */
#define FOR_EACH_IMAGE(source, limit, action)                                                      \
    do {                                                                                           \
        const uint32_t *minors = source.map + source.majors, mask = (1u << source.minor_bits) - 1; \
        uint32_t key = UINT32_MAX;                                                                 \
        for (const uint16_t *gap = source.gaps, *end = gap + source.length; gap < end; gap++) {    \
            key += *gap;                                                                           \
            if (!*gap) {                                                                           \
                if (end - gap < 3) return KEY_OUT_OF_RANGE;                                        \
                key += gap[1] | (uint32_t)gap[2] << 16;                                            \
                gap += 2;                                                                          \
            }                                                                                      \
            uint32_t major = key >> source.minor_bits;                                             \
            if (major >= source.majors) return KEY_OUT_OF_RANGE;                                   \
            prefetch((const void *)((uintptr_t)(source.map + major) + 4 * LOOK_AHEAD));            \
            uint32_t image = source.map[major] ^ minors[key & mask];                               \
            if (image >= (limit)) return KEY_OUT_OF_RANGE;                                         \
            action;                                                                                \
        }                                                                                          \
    } while (0)

Verdict paint_keys(uint8_t *entries, size_t count, Source source, uint8_t value) {
    FOR_EACH_IMAGE(source, count, entries[image] = value);
    return SOUND;
}

static Verdict append_images(Source source, uint32_t limit, uint32_t **images) {
    uint32_t *next = *images;
    FOR_EACH_IMAGE(source, limit, *next++ = image);
    *images = next;
    return SOUND;
}

/* A bitset of a whole row would take 9 MB. So keys are dealt into buckets first, whose bitsets fit the first cache. */
enum { BUCKET_BITS = 17, BUCKET_KEYS = 1 << BUCKET_BITS, MAX_BUCKETS = 600 };

typedef struct {
    uint64_t words[BUCKET_KEYS / 64], touched[BUCKET_KEYS / 64 / 64]; /* a bit for each word that may not be 0 */
    uint32_t last;                                                    /* the list's last key */
} Bitset;

/* Empties the bitset, whose first bit is the key `first`, onto the end of the list. */
static void drain_keys(Bitset *set, uint32_t first, List *list) {
    uint16_t *gaps = list->gaps + list->length;
    uint32_t last = set->last, groups = 0;
    size_t keys = 0;
    for (unsigned group = 0; group < BUCKET_KEYS / 64 / 64; group++)
        groups |= (uint32_t)(set->touched[group] != 0) << group;
    for (; groups; groups &= groups - 1) {
        unsigned group = lowest_bit(groups);
        for (uint64_t words = set->touched[group]; words; words &= words - 1) {
            unsigned word = 64 * group + lowest_bit(words);
            for (uint64_t bits = set->words[word]; bits; bits &= bits - 1, keys++) {
                uint32_t key = first + 64 * word + lowest_bit(bits), gap = key - last;
                if (gap > UINT16_MAX) {
                    *gaps++ = 0;
                    *gaps++ = (uint16_t)gap;
                    gap >>= 16;
                }
                *gaps++ = (uint16_t)gap;
                last = key;
            }
            set->words[word] = 0;
        }
        set->touched[group] = 0;
    }
    set->last = last;
    list->length = (size_t)(gaps - list->gaps);
    list->keys += keys;
}

/* Lists the first `added` keys, less the others. `dealt` has room for all of them. */
static void list_keys(const uint32_t *keys, size_t added, size_t count, size_t buckets, uint32_t *dealt, List *list) {
    /* A bucket is a run of `dealt`: the keys to add, up to its `middle`, then those to remove, up to its `end`. */
    size_t ends[MAX_BUCKETS] = {0}, middles[MAX_BUCKETS];
    for (size_t i = 0; i < count; i++) ends[keys[i] >> BUCKET_BITS]++;
    for (size_t bucket = 0, total = 0; bucket < buckets; bucket++) {
        total += ends[bucket];
        ends[bucket] = total - ends[bucket];
    }
    for (size_t i = 0; i < added; i++) dealt[ends[keys[i] >> BUCKET_BITS]++] = keys[i] % BUCKET_KEYS;
    memcpy(middles, ends, sizeof ends);
    for (size_t i = added; i < count; i++) dealt[ends[keys[i] >> BUCKET_BITS]++] = keys[i] % BUCKET_KEYS;

    Bitset set = {.last = UINT32_MAX};
    for (size_t bucket = 0, at = 0; bucket < buckets; at = ends[bucket++]) {
        if (at == middles[bucket]) continue;
        for (; at < middles[bucket]; at++) {
            set.words[dealt[at] / 64] |= UINT64_C(1) << dealt[at] % 64;
            set.touched[dealt[at] / 4096] |= UINT64_C(1) << dealt[at] / 64 % 64;
        }
        for (; at < ends[bucket]; at++) set.words[dealt[at] / 64] &= ~(UINT64_C(1) << dealt[at] % 64);
        drain_keys(&set, (uint32_t)bucket << BUCKET_BITS, list);
    }
}

Verdict spread_keys(const Source *sources, size_t added, size_t count, uint32_t limit, List *list) {
    size_t buckets = (limit >> BUCKET_BITS) + 1, most = 1, added_keys = 0;
    for (size_t i = 0; i < count; i++) most += sources[i].length;
    uint32_t *keys = malloc(2 * most * sizeof *keys), *end = keys;
    *list = (List){malloc((most + 2 * (limit / UINT16_MAX + 1)) * sizeof *list->gaps), 0, 0};
    Verdict verdict = !keys || !list->gaps ? NO_MEMORY : buckets > MAX_BUCKETS ? KEY_OUT_OF_RANGE : SOUND;
    for (size_t i = 0; i < count && verdict == SOUND; i++) {
        verdict = append_images(sources[i], limit, &end);
        if (i < added) added_keys = (size_t)(end - keys);
    }
    if (verdict == SOUND) list_keys(keys, added_keys, (size_t)(end - keys), buckets, keys + most, list);
    free(keys);
    return verdict;
}

void pack_entries(const uint8_t *entries, uint8_t *packed, size_t bytes, unsigned bits, uint64_t *byte_counts) {
    if (bits == 2) {
        for (size_t i = 0; i < bytes; i++) {
            uint32_t four;
            memcpy(&four, entries + 4 * i, sizeof four);
            four |= four >> 6;
            packed[i] = (uint8_t)(four | four >> 12);
        }
    } else {
        for (size_t i = 0; i < bytes; i++) packed[i] = (uint8_t)(entries[2 * i] | entries[2 * i + 1] << 4);
    }
    for (size_t i = 0; i < bytes; i++) byte_counts[packed[i]]++;
}
