/* Which list of a source lands in a row, and how. Both building a ball and searching it begin here. */
#pragma once

#include "keys.h"

/* Whether two symmetries do the same to the start's cube and to each move of its prefix. */
static bool look_alike(const Lookups *lookups, const JoinStart *start, unsigned first, unsigned second) {
    const Symmetry *a = lookups->symmetries + first, *b = lookups->symmetries + second;
    for (unsigned i = 0; i < start->prefix_length; i++)
        if (a->moves[start->prefix[i]] != b->moves[start->prefix[i]]) return false;
    return equal(load(start->views[first].cube), load(start->views[second].cube));
}

/* Fills in the rest of a start, and its views under the first so many symmetries. */
static void prepare_start(const JoinTables *tables, JoinStart *start, unsigned views) {
    const Lookups *lookups = &tables->lookups;
    Cube cube = load(start->original);
    for (unsigned i = 0; i < start->prefix_length; i++) cube = multiply(cube, move_cube(lookups, start->prefix[i]));
    store(start->cube, cube);
    unsigned last = start->prefix_length ? start->prefix[start->prefix_length - 1] : 0;
    start->ends_axis = last / 3 >= 3;
    start->symmetric = false;
    const PatternList *lists = tables->lists[start->source], *final = lists + CORNER_CLASSES - 1;
    start->patterns = (double)(final->first + final->starts[ENDINGS] - lists->first) / CORNER_CLASSES;
    if (start->prefix_length) start->patterns *= 0.75;

    for (unsigned symmetry = 0; symmetry < views; symmetry++) {
        View *view = start->views + symmetry;
        Cube turned = conjugate(cube, lookups->symmetries + symmetry);
        uint8_t inverse[CUBE_BYTES];
        store(view->cube, turned);
        invert(inverse, view->cube);
        memcpy(view->inverse_edges, inverse, sizeof view->inverse_edges);
        view->flips = key_flips(load(inverse));
        view->next_face = start->prefix_length ? lookups->symmetries[symmetry].moves[last] / 3 : FACES;
        for (view->first_alike = 0; !look_alike(lookups, start, view->first_alike, symmetry);) view->first_alike++;
        start->symmetric |= view->first_alike != symmetry;
        memset(view->sixths, 0, sizeof view->sixths);
        for (unsigned shape = 0; shape < SHAPES; shape++)
            for (unsigned sixth = 0; sixth < SIXTHS; sixth++) {
                Cube before = multiply(load(tables->samples[shape][sixth]), turned);
                view->sixths[shape][sixth_of(tables, before)] = digit_value(sixth, 2);
            }
    }
}

/* The patterns that the view's inverse takes to the row have the corner value that the view takes the row's to. */
INLINE const Fold *landing_fold(const JoinTables *tables, const BallRow *row, const View *view) {
    return corner_fold(&tables->lookups, multiply(load(row->cube), load(view->cube)));
}

/* Returns how many keys the landing makes. */
INLINE uint32_t land(const JoinTables *tables, const BallRow *row, const JoinStart *start, unsigned symmetry, Fold fold,
                     Landing *landing) {
    const PatternList *list = tables->lists[start->source] + fold.row;
    const View *view = start->views + symmetry;
    landing->digits = tables->digits + (size_t)PLANES * list->first;
    landing->unfolding = tables->unfoldings + fold.symmetry;
    landing->view = view;
    landing->unfolded_sixths = landing->unfolding->sixths[list->shape];
    landing->sixth_values = view->sixths[row->shape];
    landing->first = list->first;
    landing->size = landing->skip_from = landing->skip_to = list->starts[ENDINGS];
    landing->symmetry = (uint8_t)symmetry;
    landing->fold = (uint8_t)fold.symmetry;
    if (view->next_face == FACES) return landing->size;

    static const uint8_t skipped[2][MOVES][2] = {
#define THRICE(from, to) {from, to}, {from, to}, {from, to}
        {THRICE(0, 2), THRICE(3, 5), THRICE(6, 8), THRICE(1, 3), THRICE(4, 6), THRICE(7, 9)},
        {THRICE(0, 3), THRICE(3, 6), THRICE(6, 9), THRICE(0, 3), THRICE(3, 6), THRICE(6, 9)},
#undef THRICE
    };
    const uint8_t *endings =
        skipped[start->ends_axis][tables->lookups.symmetries[fold.symmetry].moves[3 * view->next_face]];
    landing->skip_from = list->starts[endings[0]];
    landing->skip_to = list->starts[endings[1]];
    return landing->size - (landing->skip_to - landing->skip_from);
}

INLINE void prefetch_digits(const Landing *landing) {
    for (size_t at = 0; at < (size_t)PLANES * landing->size + 63; at += 256)
        for (size_t line = 0; line < 256; line += 64) prefetch_closely(landing->digits + at + line);
}
