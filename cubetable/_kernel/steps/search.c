/* IDA* over a goal's views. A node asks one table about all its children at once, so that their cache misses overlap,
 * and asks the next table only about those that are left. */
#include "steps.h"

enum { NODES_PER_PAUSE = 2048, SHARING_DEPTH = 2 };

/* A table from elsewhere may hold any number, and must not lead outside the buffers. */
INLINE uint32_t within(uint32_t state, uint32_t count) { return state < count ? state : 0; }

unsigned locate(const StepTables *tables, StepCube *cube) {
    const Ball *ball = &tables->ball;
    unsigned bound = ball->words ? ball_bound(ball, spread_hash(hash_of(ball, cube->places))) : 0;
    uint32_t *coordinate = cube->coordinates;
    for (const StepView *view = tables->view; view < tables->view + tables->views; view++) {
        uint32_t at = 0;
        for (const Factor *factor = view->factor; factor < view->factor + view->factors; factor++) {
            uint32_t state = factor->index[index_slot(factor, read_key(&factor->reader, cube->places))] - 1;
            if (state >= factor->count) return OUT_OF_REACH;
            at = at * factor->count + (*coordinate++ = state);
        }
        if (entry_at(view, at) > bound) bound = entry_at(view, at);
    }
    return bound < MAX_STEP_LENGTH ? bound : MAX_STEP_LENGTH;
}

INLINE unsigned keep_near(const StepTables *tables, StepNode *node, unsigned count) {
    const Ball *ball = &tables->ball;
    uint32_t hashes[MAX_TURNS];
    uint64_t spreads[MAX_TURNS];
    unsigned kept = 0;
    hash_turns(ball, node->cube.places, hashes);
    for (unsigned i = 0; i < count; i++) prefetch_closely(ball_word(ball, spreads[i] = spread_hash(hashes[node->links[i].turn])));
    for (unsigned i = 0; i < count; i++) {
        Link link = node->links[kept] = node->links[i];
        kept += ball_bound(ball, spreads[i]) + tables->turns.costs[link.turn] <= node->left;
    }
    return kept;
}

INLINE unsigned keep_in_view(const Turns *turns, const StepView *view, const uint32_t *coordinates, StepNode *node,
                             unsigned count) {
    uint32_t at[MAX_TURNS];
    unsigned kept = 0, factors = view->factors;
    const uint32_t *rows[MAX_FACTORS];
    for (unsigned f = 0; f < factors; f++) rows[f] = view->factor[f].next + (size_t)coordinates[f] * turns->count;
    for (unsigned i = 0; i < count; i++) {
        unsigned turn = view->turns[node->links[i].turn];
        uint32_t entry = 0;
        for (unsigned f = 0; f < factors; f++)
            entry = entry * view->factor[f].count + within(rows[f][turn], view->factor[f].count);
        prefetch_closely(view->distances + ((at[i] = entry) >> view->halves));
    }
    for (unsigned i = 0; i < count; i++) {
        Link link = node->links[kept] = node->links[i];
        kept += entry_at(view, at[i]) + turns->costs[link.turn] <= node->left;
    }
    return kept;
}

/* Lists the links out of `state` after which the goal may still be within what is left. */
INLINE void expand(const StepTables *tables, StepNode *node, unsigned state) {
    const Turns *turns = &tables->turns;
    unsigned count = 0;
    for (unsigned at = turns->firsts[state]; at < turns->firsts[state + 1]; at++) {
        Link link = node->links[count] = turns->links[at];
        count += turns->costs[link.turn] <= node->left;
    }
    if (tables->ball.words && node->left <= tables->ball.radius + turns->costs[0]) count = keep_near(tables, node, count);
    const uint32_t *coordinates = node->cube.coordinates;
    for (const StepView *view = tables->view; count && view < tables->view + tables->views; view++) {
        count = keep_in_view(turns, view, coordinates, node, count);
        coordinates += view->factors;
    }
    node->count = count, node->taken = 0;
}

INLINE void turn_cube(const StepTables *tables, unsigned turn, const StepCube *from, StepCube *to) {
    unsigned at = 0, turns = tables->turns.count;
    for (const StepView *view = tables->view; view < tables->view + tables->views; view++)
        for (const Factor *factor = view->factor; factor < view->factor + view->factors; factor++, at++) {
            uint32_t state = within(factor->next[(size_t)from->coordinates[at] * turns + view->turns[turn]], factor->count);
            to->coordinates[at] = state;
            prefetch_closely(factor->next + (size_t)state * turns);
            prefetch_closely(factor->next + (size_t)state * turns + turns - 1);
        }
    turn_places(&tables->turns, turn, from->places, to->places);
}

void start_search(StepSearch *search, const StepTables *tables, const StepCube *cube, unsigned length) {
    search->tables = tables;
    search->top = 0, search->branches = 0;
    search->nodes[0].cube = *cube;
    search->nodes[0].left = length;
    expand(tables, search->nodes, 0);
}

Outcome continue_search(StepSearch *search) {
    const StepTables *tables = search->tables;
    for (unsigned nodes = 0; nodes < NODES_PER_PAUSE && search->top >= 0;) {
        StepNode *node = search->nodes + search->top, *child = node + 1;
        if (node->taken == node->count) {
            search->top--;
            continue;
        }
        Link link = node->links[node->taken++];
        child->left = node->left - tables->turns.costs[link.turn];
        bool shared = search->top == SHARING_DEPTH || (search->top < SHARING_DEPTH && !child->left);
        if (shared && search->branches++ % search->shares != search->share) continue;
        nodes++, search->visited++;
        turn_cube(tables, link.turn, &node->cube, &child->cube);
        if (child->left) {
            expand(tables, child, link.state);
            search->top++;
        } else if (is_goal(tables, child->cube.places))
            return FOUND;
    }
    return search->top < 0 ? FINISHED : PAUSED;
}

double share_done(const StepSearch *search) {
    double done = 0, width = 1;
    for (int at = 0; at <= search->top && search->nodes[at].taken; at++) {
        width /= search->nodes[at].count;
        done += width * (search->nodes[at].taken - 1);
    }
    return search->top < 0 ? 1 : done;
}

/* Locates the packed cube in each start, and returns the least bound. */
INLINE unsigned locate_starts(StepStart *starts, size_t count, const uint8_t *packed) {
    unsigned least = OUT_OF_REACH;
    for (StepStart *start = starts; start < starts + count; start++) {
        for (unsigned slot = 0; slot < PIECES; slot++) {
            /* The centres, which come last, are at home in a packed cube. */
            const uint8_t *placed = start->placing[slot][slot < 12 ? packed[slot] & 63 : slot < 20 ? packed[slot + 4] & 63 : 0];
            start->cube.places[placed[0]] = placed[1];
        }
        start->bound = locate(start->tables, &start->cube);
        if (start->bound < least) least = start->bound;
    }
    return least;
}

unsigned step_distance(StepSearch *search, StepStart *starts, size_t count, const uint8_t *packed, unsigned max_depth,
                       double seconds) {
    unsigned length = locate_starts(starts, count, packed);
    if (length == OUT_OF_REACH) return OUT_OF_REACH;
    double began = 0;
    for (; length <= max_depth; length++) {
        if (length > MAX_STEP_LENGTH) return TOO_SLOW;
        for (const StepStart *start = starts; start < starts + count; start++) {
            if (start->bound > length) continue;
            if (start->bound < start->exact_below) return length;
            if (!length) {
                if (is_goal(start->tables, start->cube.places)) return 0;
                continue;
            }
            start_search(search, start->tables, &start->cube, length);
            for (Outcome outcome; (outcome = continue_search(search)) != FINISHED;) {
                if (outcome == FOUND) return length;
                if (began == 0) began = now();
                if (elapsed(began, seconds)) return TOO_SLOW;
            }
        }
    }
    return NOT_KNOWN;
}
