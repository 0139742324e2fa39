/* Near the goal, where the pattern table sees nothing, the near tables decide which nodes go on. */
#pragma once

#include "nodes.h"

typedef enum { CORE, BALL, INVERSE_BALL, CORNERS_ALONE } NearTable;

/* Keeps those of the listed suspects that one near table cannot rule out, and returns how many they are. */
INLINE unsigned sift(const OptimalTables *tables, Worker *worker, NearTable table, uint16_t *listed, unsigned count) {
    uint32_t indexes[MAX_SUSPECTS];
    bool ball = table == BALL || table == INVERSE_BALL;
    const uint8_t *entries = ball ? tables->ball : table == CORE ? tables->core : tables->corners;
    for (unsigned i = 0; i < count; i++) {
        Cube cube = load(worker->suspects[listed[i]].sides[table == INVERSE_BALL]);
        indexes[i] = (uint32_t)(table == CORNERS_ALONE
                                    ? corners_index(&tables->lookups, cube)
                                    : near_hash(&tables->lookups, cube) >> (64 - (ball ? BALL_BITS : CORE_BITS)));
        prefetch(entries + indexes[i] / (ball ? 4 : 2));
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        /* The ball sifts only nodes with more left than its base, which code 0 therefore passes. */
        unsigned bound = ball ? tables->radius - 2 + two_bits(entries, indexes[i]) : nibble(entries, indexes[i]);
        listed[kept] = listed[i];
        kept += bound <= worker->suspects[listed[i]].left;
    }
    worker->probes += count;
    return kept;
}

static void sift_suspects(const Search *search, Worker *worker) {
    const OptimalTables *tables = search->tables;
    uint16_t close[MAX_SUSPECTS], within[MAX_SUSPECTS], beyond[MAX_SUSPECTS];
    unsigned close_count = 0, within_count = 0, beyond_count = 0;
    for (uint16_t suspect = 0; suspect < worker->suspect_count; suspect++) {
        unsigned left = worker->suspects[suspect].left;
        if (left + 2 <= tables->radius) close[close_count++] = suspect;
        else if (left <= tables->radius) within[within_count++] = suspect;
        else beyond[beyond_count++] = suspect;
    }
    /* The inverse is just as far from solved, but meets other collisions. Its corners tell nothing new. */
    within_count = sift(tables, worker, BALL, within, within_count);
    within_count = sift(tables, worker, INVERSE_BALL, within, within_count);
    memcpy(beyond + beyond_count, within, within_count * sizeof *within);
    beyond_count = sift(tables, worker, CORNERS_ALONE, beyond, beyond_count + within_count);
    close_count = sift(tables, worker, CORE, close, close_count);
    for (unsigned i = 0; i < beyond_count; i++) admit(search, worker, worker->suspects + beyond[i]);
    for (unsigned i = 0; i < close_count; i++) admit(search, worker, worker->suspects + close[i]);
    worker->suspect_count = 0;
}
