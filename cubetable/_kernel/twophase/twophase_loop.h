/* Kociemba's two-phase search, compiled once for each backend.
 *
 * A solution has three parts: a *lead* that brings the cube into the group of U, D, R2, F2, L2 and B2, then moves of
 * that group, then a short *tail*. A tail T is handled by solving T·cube instead. It lets the group's moves lie
 * anywhere in a solution, which finds a short one far sooner than a longer lead would.
 *
 * The work is numbered, so that threads share it through one counter and can stop between any two tasks. A *level* is
 * the length of lead and tail together. A task fixes the view, the tail and all but the last TASK_DEPTH of the lead.
 */
#pragma once

#include "../shared/indexes.h"
#include "twophase.h"

enum {
    TASK_DEPTH = 10,
    SHORTEST_LEAD = 8,   /* before a tail: few cubes have a shorter one */
    LONGEST_FINISH = 12, /* in half turns. A longer one takes more time to find than another lead does */
    MAX_DIGITS = 12,     /* keeps the task numbers within 64 bits; no search lives to see it */
    SIDE_QUARTERS = 0x2D << 3 | 0x2D << 12, /* R R' F F' L L' B B': the moves outside the group */
    GROUP_MOVES = ((1 << MOVES) - 1) & ~SIDE_QUARTERS,
    CLOCKWISE = 0x09249,
};

/* The symmetry of each view: the identity, and two that lay the U-D axis along each of the others. */
static const uint8_t VIEW_SYMMETRIES[3] = {0, 16, 24};

typedef struct {
    TwoPhase *shared;
    PhaseResult *result;
    Lookups lookups;
    unsigned half_cost, view, level, tail_count;
    uint64_t own_limit;
    unsigned barred; /* moves that a scramble may not use */
    uint8_t path[MAX_PHASE_LENGTH], tail[MAX_DIGITS];
} Attempt;

INLINE unsigned moves_after(unsigned move) {
    unsigned face = move / 3;
    return ((1u << MOVES) - 1) & ~(7u << 3 * face) & ~(7u << 3 * face >> 9);
}

INLINE uint64_t limit_of(const Attempt *attempt) {
    uint64_t limit = shared_read(&attempt->shared->limit);
    return limit < attempt->own_limit ? limit : attempt->own_limit;
}

static void report(Attempt *attempt, unsigned steps, unsigned length) {
    PhaseResult *result = attempt->result;
    uint64_t limit, shorter = length ? length - 1 : 0;
    do {
        limit = shared_read(&attempt->shared->limit);
        if (length > limit) return;
    } while (!result->wants_many && !shared_replace(&attempt->shared->limit, limit, shorter));
    /* The last place takes ever shorter ones, until the task is over. */
    if (!result->wants_many || result->found == MAX_PHASE_FOUND) result->found -= result->found > 0;
    if (++result->found == MAX_PHASE_FOUND) attempt->own_limit = shorter;
    memcpy(attempt->path + steps, attempt->tail, attempt->tail_count);
    unsigned count = steps + attempt->tail_count;
    const uint8_t *real = attempt->lookups.symmetries[VIEW_SYMMETRIES[attempt->view % 3]].undone_moves;
    for (unsigned i = 0; i < count; i++) {
        unsigned move = attempt->view < 3 ? attempt->path[i] : undone(attempt->path[count - 1 - i]);
        result->moves[result->found - 1][i] = real[move];
    }
    result->counts[result->found - 1] = (uint8_t)count;
}

/* Looks for group moves of exactly the length `left`. Returns the path's steps, or 0. */
static unsigned second_phase(Attempt *attempt, const uint8_t *cube, unsigned steps, unsigned left, unsigned moves) {
    const PhaseTables *tables = attempt->shared->tables;
    const unsigned shift = attempt->half_cost - 1;
    uint8_t children[MOVES][CUBE_BYTES], turns[MOVES];
    uint32_t indexes[MOVES];
    unsigned count = 0;
    for (moves &= GROUP_MOVES & ~attempt->barred; moves; moves &= moves - 1) {
        unsigned move = lowest_bit(moves), cost = cost_of(move, attempt->half_cost);
        if (cost > left) continue;
        Cube child = multiply(load(cube), move_cube(&attempt->lookups, move));
        SecondPhaseIndexes at = second_phase_indexes(&attempt->lookups, child);
        if (nibble(tables->middle, at.middle) > (left - cost) >> shift) continue;
        prefetch(tables->second + at.second / 2);
        store(children[count], child);
        indexes[count] = at.second;
        turns[count++] = (uint8_t)move;
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned rest = left - cost_of(turns[i], attempt->half_cost);
        if (nibble(tables->second, indexes[i]) > rest >> shift) continue;
        attempt->path[steps] = turns[i];
        /* The two tables see every piece between them, so bounds of 0 mean solved. */
        unsigned total = rest ? second_phase(attempt, children[i], steps + 1, rest, moves_after(turns[i])) : steps + 1;
        if (total) return total;
    }
    return 0;
}

/* Tries to finish a cube that is in the group, within the limit. */
static void finish(Attempt *attempt, const uint8_t *cube, unsigned steps) {
    const PhaseTables *tables = attempt->shared->tables;
    const unsigned step = attempt->half_cost, level = attempt->level;
    const unsigned odd = (attempt->shared->parity ^ level) & (step - 1);
    uint64_t limit = limit_of(attempt);
    if (limit > level + LONGEST_FINISH * step) limit = level + LONGEST_FINISH * step;
    SecondPhaseIndexes at = second_phase_indexes(&attempt->lookups, load(cube));
    unsigned length = nibble(tables->middle, at.middle) * step + odd;
    if (level + length > limit) return;
    unsigned other = nibble(tables->second, at.second) * step + odd;
    if (other > length) length = other;
    if (length == 0) {
        report(attempt, steps, level);
        return;
    }
    for (; level + length <= limit; length += step) {
        unsigned total =
            second_phase(attempt, cube, steps, length, steps ? moves_after(attempt->path[steps - 1]) : ~0u);
        if (!total) continue;
        report(attempt, total, level + length);
        return;
    }
}

/* A tail that starts with X and one that starts with X' have the same leads, since X2 is in the group. */
static void finish_twins(Attempt *attempt, const uint8_t *cube, unsigned steps) {
    finish(attempt, cube, steps);
    if (!attempt->tail_count) return;
    uint8_t twin[CUBE_BYTES];
    store(twin, multiply(move_cube(&attempt->lookups, attempt->tail[0] + 1u), load(cube)));
    attempt->tail[0] += 2;
    finish(attempt, twin, steps);
    attempt->tail[0] -= 2;
}

typedef struct {
    uint8_t cubes[MOVES][CUBE_BYTES], turns[MOVES];
    uint32_t indexes[MOVES];
    unsigned count;
} Children;

/* Makes each move that could come next in a lead, and asks memory for the entries of the cubes that they give. */
INLINE void expand_lead(const Attempt *attempt, const uint8_t *cube, unsigned left, unsigned moves,
                        Children *children) {
    const uint8_t *table = attempt->shared->tables->first;
    unsigned count = 0;
    for (moves &= left == 1 ? SIDE_QUARTERS : (1 << MOVES) - 1; moves; moves &= moves - 1, count++) {
        unsigned move = children->turns[count] = (uint8_t)lowest_bit(moves);
        Cube child = multiply(load(cube), move_cube(&attempt->lookups, move));
        children->indexes[count] = (uint32_t)first_phase_index(&attempt->lookups, child);
        prefetch(table + children->indexes[count] / 2);
        store(children->cubes[count], child);
    }
    children->count = count;
}

static void first_phase(Attempt *attempt, const uint8_t *cube, unsigned steps, unsigned left, unsigned moves) {
    const uint8_t *table = attempt->shared->tables->first;
    if (attempt->level > limit_of(attempt)) return;
    Children children;
    expand_lead(attempt, cube, left, moves, &children);
    for (unsigned i = 0; i < children.count; i++) {
        unsigned move = children.turns[i];
        unsigned rest = left - cost_of(move, attempt->half_cost), bound = nibble(table, children.indexes[i]);
        /* Leaving the group and coming back within four moves achieves nothing that its own moves do not. */
        if (bound > rest || (bound == 0 && rest > 0 && rest < 5)) continue;
        attempt->path[steps] = (uint8_t)move;
        if (rest) first_phase(attempt, children.cubes[i], steps + 1, rest, moves_after(move));
        else if (SIDE_QUARTERS >> move & 1) finish_twins(attempt, children.cubes[i], steps + 1);
    }
}

/* Reads `length` base-18 digits as moves, a half turn taking as many as it costs. Returns their count, or -1 if they
 * are no sequence that is searched. A last half turn may overshoot, so `length` is updated. */
INLINE int read_moves(const Attempt *attempt, uint64_t *digits, unsigned *length, unsigned allowed, uint8_t *moves) {
    int count = 0;
    unsigned read = 0;
    while (read < *length) {
        unsigned move = (unsigned)(*digits % MOVES), cost = cost_of(move, attempt->half_cost);
        *digits /= MOVES;
        if (!(allowed >> move & 1)) return -1;
        if (cost == 2 && read + 1 < *length) {
            if (*digits % MOVES) return -1;
            *digits /= MOVES;
        }
        read += cost;
        allowed = moves_after(move);
        moves[count++] = (uint8_t)move;
    }
    *length = read;
    return count;
}

INLINE unsigned fixed_length(unsigned lead) { return lead > TASK_DEPTH ? lead - TASK_DEPTH : 0; }

static void run_task(Attempt *attempt, unsigned tail, uint64_t digits) {
    unsigned lead = attempt->level - tail, fixed = fixed_length(lead), tail_read = tail;
    int tail_count = read_moves(attempt, &digits, &tail_read, SIDE_QUARTERS & CLOCKWISE, attempt->tail);
    if (tail_count < 0 || tail_read != tail) return;
    int steps = read_moves(attempt, &digits, &fixed, ~0u, attempt->path);
    if (steps < 0) return;
    attempt->tail_count = (unsigned)tail_count;
    for (attempt->view = 0; attempt->view < VIEWS; attempt->view++) {
        if (attempt->shared->repeated >> attempt->view & 1) continue;
        Cube cube = load(attempt->shared->views[attempt->view]);
        for (int i = tail_count; i--;) cube = multiply(move_cube(&attempt->lookups, attempt->tail[i]), cube);
        for (int i = 0; i < steps; i++) cube = multiply(cube, move_cube(&attempt->lookups, attempt->path[i]));
        if (nibble(attempt->shared->tables->first, first_phase_index(&attempt->lookups, cube)) > lead - fixed) continue;
        uint8_t slots[CUBE_BYTES];
        store(slots, cube);
        if (!lead) finish(attempt, slots, 0);
        else
            first_phase(attempt, slots, (unsigned)steps, lead - fixed,
                        steps ? moves_after(attempt->path[steps - 1]) : ~0u);
    }
}

/* Works until the time is up, any thread finds a better solution, or none is left to find. */
static void run_twophase(TwoPhase *shared, PhaseResult *result, double seconds) {
    Attempt attempt = {.shared = shared, .result = result, .own_limit = MAX_PHASE_LENGTH};
    attempt.lookups = shared->tables->lookups;
    attempt.half_cost = shared->tables->half_cost;
    const double start = now();
    const uint64_t limit = shared_read(&shared->limit);
    unsigned tail = 0;
    uint64_t first = 0, count = 1; /* the task numbers of this level and tail */
    result->found = 0;
    do {
        uint64_t task = shared_add(&shared->next_task, 1);
        while (task >= first + count) {
            first += count;
            /* A tail longer than the lead is the inverse view's lead. */
            if (++tail + SHORTEST_LEAD > attempt.level || 2 * tail > attempt.level) attempt.level++, tail = 0;
            unsigned digits = tail + fixed_length(attempt.level - tail);
            for (count = 1; digits && count <= UINT64_MAX >> 12; digits--) count *= MOVES;
        }
        result->level = attempt.level;
        result->exhausted = attempt.level > limit || attempt.level > SHORTEST_LEAD + MAX_DIGITS;
        if (!result->exhausted) run_task(&attempt, tail, task - first);
    } while (!result->exhausted && !result->found && shared_read(&shared->limit) == limit && !elapsed(start, seconds));
}

static void begin_twophase(TwoPhase *search, const uint8_t *cube) {
    const Lookups *lookups = &search->tables->lookups;
    uint8_t inverse[CUBE_BYTES];
    invert(inverse, cube);
    search->bound = search->repeated = 0;
    for (unsigned view = 0; view < VIEWS; view++) {
        Cube seen = conjugate(load(view < 3 ? cube : inverse), lookups->symmetries + VIEW_SYMMETRIES[view % 3]);
        store(search->views[view], seen);
        for (unsigned other = 0; other < view; other++)
            for (unsigned upright = 0; upright < UPRIGHT_SYMMETRIES; upright++)
                if (equal(conjugate(seen, lookups->symmetries + upright), load(search->views[other])))
                    search->repeated |= 1u << view;
        unsigned bound = nibble(search->tables->first, first_phase_index(lookups, seen));
        if (bound > search->bound) search->bound = bound;
    }
    search->bound += (search->bound ^ search->parity) & (search->tables->half_cost - 1);
}
