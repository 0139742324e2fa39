/* What becomes of a hit. It says that the ball holds the pattern of some cubes' inverses, one cube for each of its
 * sequences. Those are candidates, and one whose own pattern is in the ball too is a finalist.
 * Each stage runs over a whole batch, so that its cache misses overlap. */
#pragma once

#include "keys.h"

/* The move that undoes a sequence's last one. */
INLINE unsigned undoing(uint64_t sequence) {
    static const uint8_t moves[1 + MOVES] = {0, 2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13, 12, 17, 16, 15};
    return moves[sequence & 255];
}

/* Candidates are made as their lists hold them. A finalist's moves are turned back to how its start is held. */
static void promote(const Sweep *sweep, JoinWorker *worker, Origin origin) {
    const Lookups *lookups = &sweep->tables->lookups;
    const Hit *hit = worker->hits + origin.hit;
    JoinPath path = {.start = hit->start, .longer = origin.face != FACES};
    for (uint64_t rest = sweep->tables->sequences[origin.sequence]; rest; rest >>= 8)
        path.moves[path.length++] = (uint8_t)undoing(rest);
    if (path.longer) path.moves[path.length++] = (uint8_t)(3 * origin.face + 1);
    Cube cube = load(sweep->starts[hit->start].cube);
    for (uint8_t *move = path.moves; move < path.moves + path.length; move++) {
        *move = lookups->symmetries[hit->view].undone_moves[lookups->symmetries[hit->fold].undone_moves[*move]];
        cube = multiply(cube, move_cube(lookups, *move));
    }
    uint8_t finalist[CUBE_BYTES];
    store(finalist, cube);
    add_finalist(worker, finalist, &path);
}

static void check_candidates(const Sweep *sweep, JoinWorker *worker, unsigned count) {
    enum { MOST = CANDIDATE_BATCH + FACES };
    const JoinTables *tables = sweep->tables;
    const Lookups *lookups = &tables->lookups;
    Fold folds[MOST];
    const uint32_t *words[MOST];
    const FineBlock *blocks[MOST];
    uint32_t keys[MOST], missing[MOST], passed[MOST], passes = 0;
    for (unsigned i = 0; i < count; i++) folds[i] = *corner_fold(lookups, load(worker->candidates[i]));
    for (unsigned i = 0; i < count; i++) {
        const BallRow *row = tables->rows + folds[i].row;
        keys[i] = key_of(tables, folded(lookups, load(worker->candidates[i]), folds[i]));
        prefetch(words[i] = tables->coarse + row->coarse_start + coarse_place(keys[i], row->coarse_words));
    }
    for (unsigned i = 0; i < count; i++) missing[i] = coarse_bits(keys[i]) & ~*words[i];
    for (unsigned i = 0; i < count; i++) passed[passes] = i, passes += !missing[i];
    for (unsigned i = 0; i < passes; i++) {
        const BallRow *row = tables->rows + folds[passed[i]].row;
        keys[i] = fine_hash(keys[passed[i]]);
        prefetch(blocks[i] = tables->fine + row->fine_start + fine_place(keys[i], row->fine_blocks));
    }
    for (unsigned i = 0; i < passes; i++)
        if (fine_holds(blocks[i], keys[i])) promote(sweep, worker, worker->origins[passed[i]]);
    worker->checks += count;
}

static void check_hits(const Sweep *sweep, JoinWorker *worker) {
    const JoinTables *tables = sweep->tables;
    const Lookups *lookups = &tables->lookups;
    const bool exact = worker->wanted & EXACT, longer = worker->wanted & LONGER;
    unsigned count = 0;
    for (unsigned i = 0; i < worker->hit_count; i++)
        touch(tables->sequences + tables->first_sequences[worker->hits[i].pattern]);
    for (uint16_t i = 0; i < worker->hit_count; i++) {
        const Hit *hit = worker->hits + i;
        const Cube start =
            conjugate(load(sweep->starts[hit->start].views[hit->view].cube), lookups->symmetries + hit->fold);
        for (uint32_t n = tables->first_sequences[hit->pattern]; n < tables->first_sequences[hit->pattern + 1]; n++) {
            Cube cube = start;
            unsigned move = MOVES;
            for (uint64_t rest = tables->sequences[n]; rest; rest >>= 8)
                cube = multiply(cube, move_cube(lookups, move = undoing(rest)));
            store(worker->candidates[count], cube);
            worker->origins[count] = (Origin){n, i, FACES};
            count += exact;
            /* A half turn here is at the front of the inverse's moves, where no pattern sees it. */
            for (uint16_t face = 0; longer && face < FACES; face++) {
                store(worker->candidates[count], multiply(cube, move_cube(lookups, 3u * face + 1)));
                worker->origins[count] = (Origin){n, i, face};
                count += face != move / 3;
            }
            if (count >= CANDIDATE_BATCH) check_candidates(sweep, worker, count), count = 0;
        }
    }
    check_candidates(sweep, worker, count);
    worker->hit_count = 0;
}
