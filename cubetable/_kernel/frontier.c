#include "frontier.h"

/* Runs `action` with `image` set to the image of each key. */
#define FOR_EACH_IMAGE(source, limit, action)                                                       \
    do {                                                                                            \
        const uint32_t *minors = source.map + source.majors, mask = (1u << source.minor_bits) - 1;  \
        uint32_t key = UINT32_MAX;                                                                  \
        for (const uint16_t *gap = source.gaps, *end = gap + source.length; gap < end; gap++) {     \
            key += *gap;                                                                            \
            if (!*gap) {                                                                            \
                if (end - gap < 3) return false;                                                    \
                key += gap[1] | (uint32_t)gap[2] << 16;                                             \
                gap += 2;                                                                           \
            }                                                                                       \
            uint32_t major = key >> source.minor_bits;                                              \
            if (major >= source.majors) return false;                                               \
            size_t image = source.map[major] ^ minors[key & mask];                                  \
            if (image >= (limit)) return false;                                                     \
            action;                                                                                 \
        }                                                                                           \
    } while (0)

bool add_keys(KeySet set, Source source) {
    FOR_EACH_IMAGE(source, set.blocks * BLOCK_BITS,
                   (set.words[image / 64] |= UINT64_C(1) << image % 64, set.touched[image / BLOCK_BITS] = 1));
    return true;
}

bool remove_keys(KeySet set, Source source) {
    FOR_EACH_IMAGE(source, set.blocks * BLOCK_BITS, set.words[image / 64] &= ~(UINT64_C(1) << image % 64));
    return true;
}

bool paint_keys(uint8_t *entries, size_t count, Source source, uint8_t value) {
    FOR_EACH_IMAGE(source, count, entries[image] = value);
    return true;
}

size_t longest_list(KeySet set, size_t keys) { return keys + 2 * (set.blocks * BLOCK_BITS / UINT16_MAX + 2); }

size_t drain_keys(KeySet set, uint16_t *gaps, size_t room, size_t *keys) {
    size_t length = 0, escapes = 0;
    uint32_t last = UINT32_MAX;
    for (size_t eight = 0; eight < set.blocks; eight += 8) {
        for (uint64_t blocks = read_word(set.touched + eight); blocks; blocks &= blocks - 1) {
            size_t block = eight + lowest_bit(blocks) / 8;
            uint64_t *words = set.words + block * (BLOCK_BITS / 64);
            unsigned filled = 0;
            for (unsigned word = 0; word < BLOCK_BITS / 64; word++) filled |= (unsigned)(words[word] != 0) << word;
            for (; filled; filled &= filled - 1) {
                unsigned word = lowest_bit(filled);
                for (uint64_t bits = words[word]; bits; bits &= bits - 1) {
                    uint32_t key = (uint32_t)(block * BLOCK_BITS + word * 64 + lowest_bit(bits)), gap = key - last;
                    if (length + 3 > room) return SIZE_MAX;
                    if (gap > UINT16_MAX) {
                        gaps[length++] = 0;
                        gaps[length++] = (uint16_t)gap;
                        gap >>= 16;
                        escapes++;
                    }
                    gaps[length++] = (uint16_t)gap;
                    last = key;
                }
                words[word] = 0;
            }
            set.touched[block] = 0;
        }
    }
    *keys = length - 2 * escapes;
    return length;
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
