#include "frontier.h"

#include <stdlib.h>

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
            size_t image = source.map[major] ^ minors[key & mask];                                 \
            if (image >= (limit)) return KEY_OUT_OF_RANGE;                                         \
            action;                                                                                \
        }                                                                                          \
    } while (0)

/* A bitset of a whole row would take 9 MB. So keys are dealt into buckets first, whose bitsets fit the first cache. */
enum { BUCKET_BITS = 18, BUCKET_KEYS = 1 << BUCKET_BITS, MAX_BUCKETS = 512 };

typedef struct {
    uint64_t words[BUCKET_KEYS / 64], touched[BUCKET_KEYS / 64 / 64]; /* a bit for each word that may not be 0 */
} Bitset;

static Verdict count_keys(Source source, uint32_t limit, size_t *counts) {
    FOR_EACH_IMAGE(source, limit, counts[image >> BUCKET_BITS]++);
    return SOUND;
}

static Verdict deal_keys(Source source, uint32_t limit, size_t *ends, uint32_t *dealt) {
    FOR_EACH_IMAGE(source, limit, dealt[ends[image >> BUCKET_BITS]++] = (uint32_t)image % BUCKET_KEYS);
    return SOUND;
}

/* Empties the bitset onto the end of the list, whose last key is `*last`. */
static void drain_keys(Bitset *set, uint32_t first, uint32_t *last, List *list) {
    uint16_t *gaps = list->gaps + list->length;
    uint32_t previous = *last;
    size_t keys = 0;
    for (unsigned group = 0; group < BUCKET_KEYS / 64 / 64; group++) {
        for (uint64_t words = set->touched[group]; words; words &= words - 1) {
            unsigned word = 64 * group + lowest_bit(words);
            for (uint64_t bits = set->words[word]; bits; bits &= bits - 1, keys++) {
                uint32_t key = first + 64 * word + lowest_bit(bits), gap = key - previous;
                if (gap > UINT16_MAX) {
                    *gaps++ = 0;
                    *gaps++ = (uint16_t)gap;
                    gap >>= 16;
                }
                *gaps++ = (uint16_t)gap;
                previous = key;
            }
            set->words[word] = 0;
        }
        set->touched[group] = 0;
    }
    *last = previous;
    list->length = (size_t)(gaps - list->gaps);
    list->keys += keys;
}

Verdict spread_keys(const Source *sources, size_t added, size_t count, uint32_t limit, List *list) {
    /* A bucket is a run of `dealt`: the keys to add, up to its `middle`, then those to remove, up to its `end`. */
    size_t ends[MAX_BUCKETS] = {0}, middles[MAX_BUCKETS], buckets = (limit >> BUCKET_BITS) + 1, total = 0;
    *list = (List){NULL, 0, 0};
    if (buckets > MAX_BUCKETS) return KEY_OUT_OF_RANGE;
    for (size_t i = 0; i < count; i++)
        if (count_keys(sources[i], limit, ends) != SOUND) return KEY_OUT_OF_RANGE;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        total += ends[bucket];
        ends[bucket] = total - ends[bucket];
    }
    uint32_t *dealt = malloc((total + 1) * sizeof *dealt), last = UINT32_MAX;
    Bitset *set = calloc(1, sizeof *set);
    list->gaps = malloc((total + 2 * (limit / UINT16_MAX + 1)) * sizeof *list->gaps);
    bool allocated = dealt && set && list->gaps;
    if (allocated) {
        for (size_t i = 0; i < added; i++) deal_keys(sources[i], limit, ends, dealt);
        memcpy(middles, ends, sizeof ends);
        for (size_t i = added; i < count; i++) deal_keys(sources[i], limit, ends, dealt);
        for (size_t bucket = 0, at = 0; bucket < buckets; at = ends[bucket++]) {
            if (at == middles[bucket]) continue;
            for (size_t middle = middles[bucket]; at < middle; at++) {
                set->words[dealt[at] / 64] |= UINT64_C(1) << dealt[at] % 64;
                set->touched[dealt[at] / 4096] |= UINT64_C(1) << dealt[at] / 64 % 64;
            }
            for (size_t end = ends[bucket]; at < end; at++) set->words[dealt[at] / 64] &= ~(UINT64_C(1) << dealt[at] % 64);
            drain_keys(set, (uint32_t)bucket << BUCKET_BITS, &last, list);
        }
    }
    free(dealt);
    free(set);
    return allocated ? SOUND : NO_MEMORY;
}

Verdict paint_keys(uint8_t *entries, size_t count, Source source, uint8_t value) {
    FOR_EACH_IMAGE(source, count, entries[image] = value);
    return SOUND;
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
