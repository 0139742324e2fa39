/* The moves of a scramble, compiled once for each backend.
 *
 * A seed must give the same scramble for ever, so a rule picks the moves, and the tables only make that quick. Take the
 * leads by length, then by axis, then in the order of the moves, and give each the first of its shortest finishes. The
 * answer is the first such pair that keeps within both limits below and ends with an allowed move.
 */
#pragma once

#include "twophase_loop.h"

enum { SCRAMBLE_LENGTH = 21, SCRAMBLE_FINISH = 12 };

/* Returns the moves in all, or 0. */
static unsigned scramble_finish(Attempt *attempt, const uint8_t *cube, unsigned steps, unsigned moves, unsigned last) {
    const PhaseTables *tables = attempt->shared->tables;
    unsigned length = nibble(tables->second, second_phase_indexes(&attempt->lookups, load(cube)).second), total = 0;
    if (equal(load(cube), load(SOLVED))) total = steps;
    for (; !total && length <= SCRAMBLE_FINISH && steps + length <= SCRAMBLE_LENGTH; length++)
        total = second_phase(attempt, cube, steps, length, moves);
    return total && last >> attempt->path[total - 1] & 1 ? total : 0;
}

static unsigned scramble_lead(Attempt *attempt, const uint8_t *cube, unsigned steps, unsigned left, unsigned moves,
                              unsigned last) {
    if (!left) return scramble_finish(attempt, cube, steps, moves, last);
    Children children;
    expand_lead(attempt, cube, left, moves & ~attempt->barred, &children);
    for (unsigned i = 0, total; i < children.count; i++) {
        if (nibble(attempt->shared->tables->first, children.indexes[i]) >= left) continue;
        unsigned move = attempt->path[steps] = children.turns[i];
        if ((total = scramble_lead(attempt, children.cubes[i], steps + 1, left - 1, moves_after(move), last)))
            return total;
    }
    return 0;
}

static unsigned mask_image(const Symmetry *symmetry, unsigned moves) {
    unsigned image = 0;
    for (unsigned move = 0; move < MOVES; move++) image |= (moves >> move & 1) << symmetry->moves[move];
    return image;
}

/* Writes moves that solve a cube which is not solved, and returns their count, or 0. The tables count half turns. */
static unsigned find_scramble(const PhaseTables *tables, const uint8_t *cube, ScrambleMoves allowed, uint8_t *moves) {
    TwoPhase search = {.tables = tables};
    Attempt attempt = {.shared = &search, .lookups = tables->lookups, .half_cost = 1};
    for (unsigned lead = 0; lead <= SCRAMBLE_LENGTH; lead++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            const Symmetry *symmetry = tables->lookups.symmetries + VIEW_SYMMETRIES[axis];
            uint8_t seen[CUBE_BYTES];
            store(seen, conjugate(load(cube), symmetry));
            if (nibble(tables->first, first_phase_index(&tables->lookups, load(seen))) > lead) continue;
            attempt.barred = ~mask_image(symmetry, allowed.any);
            unsigned first = mask_image(symmetry, allowed.first), last = mask_image(symmetry, allowed.last);
            unsigned total = scramble_lead(&attempt, seen, 0, lead, first, last);
            for (unsigned i = 0; i < total; i++) moves[i] = symmetry->undone_moves[attempt.path[i]];
            if (total) return total;
        }
    }
    return 0;
}
