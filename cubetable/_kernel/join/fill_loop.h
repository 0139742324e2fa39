/* Building a ball: the patterns that land in a row from every start are added to its filters. */
#pragma once

#include "landings.h"

static void add_keys(const uint32_t *keys, uint32_t count, const BallRow *row, uint32_t *coarse, FineBlock *fine) {
    const uint32_t words = row->coarse_words, blocks = row->fine_blocks;
    for (uint32_t done = 0; done < count; done += KEY_BATCH) {
        uint32_t places[KEY_BATCH], bits[KEY_BATCH], hashes[KEY_BATCH], fine_places[KEY_BATCH];
        const uint32_t *batch = keys + done, size = count - done < KEY_BATCH ? count - done : KEY_BATCH;
        for (uint32_t i = 0; i < size; i++) {
            places[i] = coarse_place(batch[i], words);
            bits[i] = coarse_bits(batch[i]);
            hashes[i] = fine_hash(batch[i]);
            fine_places[i] = fine_place(hashes[i], blocks);
        }
        for (uint32_t i = 0; i < size; i++) coarse[places[i]] |= bits[i];
        for (uint32_t i = 0; i < size; i++) fine_add(fine + fine_places[i], hashes[i]);
    }
}

/* Returns how many keys land in the row. With no filters, it only counts them. */
static uint64_t fill_row(const Sweep *sweep, unsigned index, uint32_t *keys, uint32_t *coarse, FineBlock *fine) {
    const JoinTables *tables = sweep->tables;
    const BallRow *row = tables->rows + index;
    uint64_t total = 0;
    for (unsigned first = 0; first < sweep->start_count; first += SYMMETRIES) {
        const JoinStart *starts = sweep->starts + first;
        const unsigned count = sweep->start_count - first < SYMMETRIES ? sweep->start_count - first : SYMMETRIES;
        const Fold *folds[SYMMETRIES];
        Landing landings[SYMMETRIES];
        uint32_t end = 0, tested = 0;
        for (unsigned i = 0; i < count; i++) prefetch_closely(folds[i] = landing_fold(tables, row, starts[i].views));
        for (unsigned i = 0; i < count; i++)
            landings[i].end = end += land(tables, row, starts + i, 0, *folds[i], landings + i);
        total += end;
        for (unsigned i = 0; coarse && i < count; i++) {
            if (i + 2 < count) prefetch_digits(landings + i + 2);
            make_keys(landings + i, keys + (i ? landings[i - 1].end : 0) - tested);
            if (landings[i].end - tested < KEY_BATCH && i + 1 < count) continue;
            add_keys(keys, landings[i].end - tested, row, coarse, fine);
            tested = landings[i].end;
        }
    }
    return total;
}

/* The key of the cube that each sequence makes. */
static void find_keys(const JoinTables *tables, const uint64_t *sequences, uint32_t *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Cube cube = load(SOLVED);
        for (uint64_t rest = sequences[i]; rest; rest >>= 8)
            cube = multiply(move_cube(&tables->lookups, (unsigned)((rest & 255) - 1) % MOVES), cube);
        keys[i] = key_of(tables, cube);
    }
}
