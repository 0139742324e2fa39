/* Listing every ending or finish, compiled once for each backend.
 *
 * Sequences are made backwards from the solved cube, so that each arrives at the cubes that it is for. Only those are
 * kept whose cube needs no folding: every other is a mirror image of one of them.
 */
#pragma once

#include "keys.h"

enum { WAITING = 64 }; /* entries whose buckets are on their way from memory */

typedef struct {
    const RobotTables *tables;
    RobotList list;
    uint64_t keys[WAITING], sequences[WAITING];
    unsigned count;
} Filling;

/* With no entries, counts each bucket's in its `start`. Then, given where each ends, writes them from there down. */
static void file_waiting(Filling *filling) {
    const Sequences *table = filling->list == FINISH_LIST ? &filling->tables->finishes : &filling->tables->endings;
    for (unsigned i = 0; i < filling->count; i++) {
        if (filling->list == REACH_BITS) {
            filling->tables->reach[filling->keys[i] / 8] |= (uint8_t)(1 << filling->keys[i] % 8);
            continue;
        }
        Bucket *bucket = bucket_of(table, filling->keys[i]);
        bucket->filter |= filter_of(filling->keys[i]);
        if (!table->entry_count) bucket->start++;
        else if (--bucket->start < table->entry_count)
            table->entries[bucket->start] = check_of(filling->keys[i]) << CHECK_SHIFT | filling->sequences[i];
    }
    filling->count = 0;
}

INLINE void file_sequence(Filling *filling, Cube cube, uint64_t sequence) {
    const RobotTables *tables = filling->tables;
    const Lookups *lookups = &tables->lookups;
    Fold fold =
        filling->list == FINISH_LIST ? order_fold(lookups, cube) : lookups->twist_folds[twist_of(corners_of(cube))];
    if (fold.symmetry) return;
    uint64_t key;
    if (filling->list == FINISH_LIST) prefetch(bucket_of(&tables->finishes, key = hash_of(cube)));
    else if (filling->list == ENDING_LIST) prefetch(bucket_of(&tables->endings, key = ending_key(lookups, cube).hash));
    else if ((key = folded_first_index(lookups, cube, fold)) < tables->reach_bits) prefetch(tables->reach + key / 8);
    else return;
    filling->keys[filling->count] = key;
    filling->sequences[filling->count++] = sequence;
    if (filling->count == WAITING) file_waiting(filling);
}

/* Files the sequences that put one of `next`, and `left` turns in all, before this one. */
static void fill_before(Filling *filling, const uint8_t *cube, uint64_t sequence, uint64_t next, unsigned left) {
    const TurnSet *turns = filling->tables->turns;
    for (; next; next &= next - 1) {
        unsigned turn = lowest_bit(next);
        Cube before = turned(turns, load(cube), undone_turn(turn));
        if (left == 1) {
            file_sequence(filling, before, sequence << TURN_BITS | turn);
            continue;
        }
        uint64_t earlier = turns->follows[turn];
        if (filling->list == FINISH_LIST) earlier &= turns->group;
        else if (!sequence) earlier &= turns->borders | ~(UINT64_C(0xFFFF) << (turn & 48)); /* R L, but not R2 L */
        uint8_t slots[CUBE_BYTES];
        store(slots, before);
        fill_before(filling, slots, sequence << TURN_BITS | turn, earlier, left - 1);
    }
}

/* Files the sequences of `length` turns whose last is `last`. That of the empty one is 0. */
static void fill_sequences(const RobotTables *tables, RobotList list, unsigned last, unsigned length) {
    Filling filling = {.tables = tables, .list = list};
    if (length == 0 && last == 0) file_sequence(&filling, load(SOLVED), 0);
    if (length)
        fill_before(&filling, SOLVED, 0,
                    UINT64_C(1) << last & (list == FINISH_LIST ? tables->turns->group : tables->turns->borders),
                    length);
    file_waiting(&filling);
}
