/* What becomes of a hit. It says that the ball holds the pattern of some cubes' inverses, one cube for each of its
 * sequences. Those are candidates, and one whose own pattern is in the ball too is a finalist.
 * Each stage runs over a whole batch, so that its cache misses overlap. */
#pragma once

#include "keys.h"

static void check_candidates(const JoinTables *tables, JoinWorker *worker) {
    enum { MOST = CANDIDATE_BATCH + FACES };
    const Lookups *lookups = &tables->lookups;
    const unsigned count = worker->candidate_count;
    const Fold *folds[MOST];
    const uint32_t *words[MOST];
    const FineBlock *blocks[MOST];
    uint32_t keys[MOST], passed[MOST], passes = 0;
    for (unsigned i = 0; i < count; i++) prefetch_closely(folds[i] = corner_fold(lookups, load(worker->candidates[i])));
    for (unsigned i = 0; i < count; i++) {
        const BallRow *row = tables->rows + folds[i]->row;
        keys[i] = key_of(tables, folded(lookups, load(worker->candidates[i]), *folds[i]));
        words[i] = tables->coarse + row->coarse_start + coarse_place(keys[i], row->coarse_words);
    }
    for (unsigned i = 0; i < count; i++) prefetch(words[i]);
    for (unsigned i = 0; i < count; i++) {
        passed[passes] = i;
        passes += !(coarse_bits(keys[i]) & ~*words[i]);
    }
    for (unsigned i = 0; i < passes; i++) {
        const BallRow *row = tables->rows + folds[passed[i]]->row;
        keys[i] = fine_hash(keys[passed[i]]);
        prefetch(blocks[i] = tables->fine + row->fine_start + fine_place(keys[i], row->fine_blocks));
    }
    for (unsigned i = 0; i < passes; i++)
        if (fine_holds(blocks[i], keys[i]))
            add_finalist(worker, worker->candidates[passed[i]], worker->candidate_paths + passed[i]);
    worker->checks += count;
    worker->candidate_count = 0;
}

INLINE JoinPath *add_candidate(JoinWorker *worker, Cube cube, const JoinPath *path) {
    store(worker->candidates[worker->candidate_count], cube);
    worker->candidate_paths[worker->candidate_count] = *path;
    return worker->candidate_paths + worker->candidate_count++;
}

static void check_hits(const Sweep *sweep, JoinWorker *worker) {
    const JoinTables *tables = sweep->tables;
    const Lookups *lookups = &tables->lookups;
    const Hit *end = worker->hits + worker->hit_count;
    for (const Hit *hit = worker->hits; hit < end; hit++)
        prefetch_closely(tables->sequences + tables->first_sequences[hit->pattern]);
    for (const Hit *hit = worker->hits; hit < end; hit++) {
        const uint8_t *unfolded = lookups->symmetries[hit->fold].undone_moves;
        const uint8_t *unturned = lookups->symmetries[hit->view].undone_moves;
        for (uint32_t n = tables->first_sequences[hit->pattern]; n < tables->first_sequences[hit->pattern + 1]; n++) {
            Cube cube = load(sweep->starts[hit->start].cube);
            JoinPath path = {.start = hit->start};
            unsigned face = FACES;
            for (uint64_t rest = tables->sequences[n]; rest; rest >>= 8) {
                unsigned move = undone(unturned[unfolded[(rest & 255) - 1]]);
                cube = multiply(cube, move_cube(lookups, move));
                path.moves[path.length++] = (uint8_t)move;
                face = move / 3;
            }
            if (worker->wanted & EXACT) add_candidate(worker, cube, &path);
            /* A half turn here is at the front of the inverse's moves, where no pattern sees it. */
            for (unsigned next = 0; worker->wanted & LONGER && next < FACES; next++) {
                if (next == face) continue;
                JoinPath *longer = add_candidate(worker, multiply(cube, move_cube(lookups, 3 * next + 1)), &path);
                longer->longer = true;
                longer->moves[longer->length++] = (uint8_t)(3 * next + 1);
            }
            if (worker->candidate_count >= CANDIDATE_BATCH - 1) check_candidates(tables, worker);
        }
    }
    worker->hit_count = 0;
}
