/* The hot loop of IDA*, compiled once for each body.
 *
 * It spends its time waiting for table entries, so it never recurses. Nodes go through three stages in batches, and
 * while one batch's entries are on their way, the other batch is worked on:
 *
 *   probe_faces   pop nodes, choose the side to turn, and probe the *other* side once a face
 *   probe_moves   drop the faces that failed, and probe the turned side once a move
 *   push_children make the children that passed both
 *
 * A half turn leaves the solved pattern as it is. So the other side's pattern is the same after X and X', and
 * unchanged by X2.
 */
#pragma once

#include "indexes.h"
#include "search.h"

#ifndef LOOK
#define LOOK 5
#endif
/* With this many children or more, it pays to probe the faces of the second side too before choosing between them.
 * What fails there stays failed in all descendants, until that side turns. */
enum { WORTH_A_LOOK = LOOK };

INLINE unsigned count_faces(unsigned faces) {
    faces -= faces >> 1 & 0x15;
    return (faces & 3) + (faces >> 2 & 3) + (faces >> 4);
}

INLINE unsigned children_of(const Node *node, unsigned side) {
    return 2 * count_faces(node->quarters[side]) + count_faces(node->halves[side]);
}

/* The faces whose bound is at most `most`. */
INLINE unsigned faces_within(const uint8_t *face_bounds, unsigned most) {
    return gather_bits(((most | 0x80) * EACH_BYTE - read_word(face_bounds)) >> 7);
}

/* `lookups` and `kept_flips` are the caller's copies, which no store to a probe can be thought to change. */
INLINE void send_probe(const OptimalTables *tables, const Lookups *lookups, unsigned kept_flips, Cube cube, Probe *probe) {
    Fold fold = corner_fold(lookups, cube);
    uint32_t column = pattern_column(lookups, kept_flips, cube, fold);
    const uint8_t *at = tables->rows[fold.row] + column / 4;
    prefetch(at);
    probe->at = at;
    probe->shift = (uint8_t)(column % 4 * 2);
}

INLINE unsigned probed_bound(unsigned base, const Probe *probe) {
    unsigned code = *probe->at >> probe->shift & 3;
    return code ? base + code : 0;
}

/* Nodes ---------------------------------------------------------------------------------------------------------- */

INLINE void make_child(const Search *search, Node *child, const Node *parent, const Probe *probe, unsigned bound) {
    const Lookups *lookups = &search->tables->lookups;
    unsigned side = parent->side, move = probe->move, steps = parent->steps;
    uint8_t faces = (uint8_t)(faces_after(move / 3) & search->faces);
    memcpy(child->path, parent->path, sizeof *child - offsetof(Node, path));
    memset(child->face_bounds, 0, sizeof child->face_bounds);
    store(child->sides[side], multiply(load(parent->sides[side]), move_cube(lookups, move)));
    store(child->sides[!side], multiply(move_cube(lookups, undone(move)), load(parent->sides[!side])));
    child->path[steps] = (uint8_t)(2 * move + side);
    child->steps = (uint8_t)(steps + 1);
    child->left = probe->left;
    child->bounds[side] = (uint8_t)bound;
    child->bounds[!side] = probe->other_bound;
    child->quarters[side] = child->halves[side] = faces;
    child->looked = false;
}

/* Pushes the node, or if it has no moves left and is solved, notes its solution. */
static void admit(const Search *search, Worker *worker, const Node *node) {
    if (node->left) {
        worker->stack[worker->height++] = *node;
    } else if (equal(load(node->sides[0]), load(SOLVED))) {
        uint8_t *found = worker->found[worker->found_count++], count = (uint8_t)search->prefix;
        memcpy(found + 1, search->tasks[node->task].moves, count);
        for (unsigned step = 0; step < node->steps; step++)
            if (node->path[step] % 2 == 0) found[++count] = node->path[step] / 2;
        for (unsigned step = node->steps; step--;)
            if (node->path[step] % 2 == 1) found[++count] = (uint8_t)undone(node->path[step] / 2u);
        found[0] = count;
    }
}

/* Starts the next few tasks. Says whether there were any. */
static bool push_roots(Search *search, Worker *worker) {
    const OptimalTables *tables = search->tables;
    if (shared_read(&search->next_task) >= search->task_count) return false;
    /* A short list is shared out singly, so that every thread gets some of it. */
    uint64_t wanted = search->task_count > 1000 ? ROOT_BATCH : 1, first = shared_add(&search->next_task, wanted);
    Node roots[ROOT_BATCH];
    Probe probes[ROOT_BATCH][2];
    unsigned count = 0;
    for (uint64_t task = first; task < first + wanted && task < search->task_count; task++, count++) {
        Node *root = memset(roots + count, 0, sizeof *root);
        Cube cube = load(search->cube);
        unsigned left = search->length, faces = search->faces;
        for (unsigned step = 0; step < search->prefix; step++) {
            unsigned move = search->tasks[task].moves[step];
            cube = multiply(cube, move_cube(&tables->lookups, move));
            left -= cost_of(move, tables->half_cost);
            faces = faces_after(move / 3) & search->faces;
        }
        store(root->sides[0], cube);
        invert(root->sides[1], root->sides[0]);
        root->task = (uint16_t)task;
        root->left = (uint8_t)left;
        root->quarters[0] = root->halves[0] = (uint8_t)faces;
        root->quarters[1] = root->halves[1] = (uint8_t)search->faces;
        for (unsigned side = 0; side < 2; side++)
            send_probe(tables, &tables->lookups, tables->kept_flips, load(root->sides[side]), &probes[count][side]);
    }
    worker->probes += 2 * count;
    while (count--) { /* backwards, so that the likeliest is on top */
        Node *root = roots + count;
        for (unsigned side = 0; side < 2; side++)
            root->bounds[side] = (uint8_t)probed_bound(tables->base, &probes[count][side]);
        if (root->bounds[0] <= root->left && root->bounds[1] <= root->left) admit(search, worker, root);
    }
    return true;
}

INLINE void flush_node_count(Search *search, Worker *worker) {
    if (worker->counted_nodes) shared_add(&search->tasks[worker->counted_task].nodes, worker->counted_nodes);
    worker->counted_nodes = 0;
}

/* The three stages ------------------------------------------------------------------------------------------------ */

/* Whether the pattern table has anything to say about a node's children. Far from the end, no bound could cut a
 * child or even a child's half turns. Close to it, the core says more. */
INLINE bool pattern_matters(const OptimalTables *tables, unsigned left) {
    return left <= tables->base + 3 + tables->half_cost && left + 1 > tables->radius;
}

static void probe_faces(Search *search, Worker *worker) {
    const OptimalTables *tables = search->tables;
    const Lookups lookups = tables->lookups;
    const unsigned kept_flips = tables->kept_flips, half_cost = tables->half_cost;
    Batch *batch = worker->batches + worker->newer;
    Probe *probe = worker->face_probes;
    unsigned count = worker->height < BATCH ? (unsigned)worker->height : BATCH;
    const Node *popped = worker->stack + (worker->height -= count);
    batch->count = count;
    for (unsigned parent = 0; parent < count; parent++, popped++) {
        Node *node = batch->parents + parent;
        *node = *popped;
        unsigned side = !popped->side;
        if (!popped->looked) {
            for (side = 0; side < 2; side++) /* a half turn would leave the other side's bound as it is */
                node->halves[side] = popped->bounds[!side] + half_cost <= popped->left ? popped->halves[side] : 0;
            side = children_of(node, 1) < children_of(node, 0);
            if (popped->task != worker->counted_task) flush_node_count(search, worker);
            worker->counted_task = popped->task;
            worker->counted_nodes++;
        }
        node->side = (uint8_t)side;
        if (!pattern_matters(tables, popped->left)) continue;
        Cube other = load(popped->sides[!side]);
        for (unsigned faces = popped->quarters[side]; faces; faces &= faces - 1, probe++) {
            unsigned face = lowest_bit(faces);
            send_probe(tables, &lookups, kept_flips, multiply(move_cube(&lookups, 3 * face), other), probe);
            probe->parent = (uint8_t)parent;
            probe->move = (uint8_t)face;
        }
    }
    worker->probes += worker->face_probe_count = (unsigned)(probe - worker->face_probes);
}

/* Lists the moves that the node may still make on its chosen side. */
INLINE Probe *list_moves(const Node *node, unsigned parent, unsigned half_cost, Probe *probe) {
    unsigned side = node->side;
    uint8_t left = (uint8_t)(node->left - 1), left_after_half = (uint8_t)(node->left - half_cost);
    for (unsigned faces = node->quarters[side]; faces; faces &= faces - 1) {
        unsigned face = lowest_bit(faces);
        uint8_t bound = node->face_bounds[side][face];
        *probe++ = (Probe){NULL, 0, (uint8_t)parent, (uint8_t)(3 * face), left, bound};
        *probe++ = (Probe){NULL, 0, (uint8_t)parent, (uint8_t)(3 * face + 2), left, bound};
    }
    for (unsigned faces = node->halves[side]; faces; faces &= faces - 1) {
        uint8_t move = (uint8_t)(3 * lowest_bit(faces) + 1);
        *probe++ = (Probe){NULL, 0, (uint8_t)parent, move, left_after_half, node->bounds[!side]};
    }
    return probe;
}

static void probe_moves(const Search *search, Worker *worker) {
    const OptimalTables *tables = search->tables;
    const Lookups lookups = tables->lookups;
    const unsigned base = tables->base, kept_flips = tables->kept_flips, half_cost = tables->half_cost;
    Batch *batch = worker->batches + worker->newer;
    for (const Probe *probe = worker->face_probes, *end = probe + worker->face_probe_count; probe < end; probe++) {
        Node *node = batch->parents + probe->parent;
        node->face_bounds[node->side][probe->move] = (uint8_t)probed_bound(base, probe);
    }
    Probe *probe = worker->move_probes;
    for (unsigned parent = 0; parent < batch->count; parent++) {
        Node *node = batch->parents + parent;
        unsigned side = node->side, left = node->left;
        if (!pattern_matters(tables, left)) {
            for (const Probe *move = probe, *end = list_moves(node, parent, half_cost, probe); move < end; move++) {
                Node *child = left > base + 3 ? worker->stack + worker->height++ : worker->suspects + worker->suspect_count++;
                make_child(search, child, node, move, 0);
            }
            continue;
        }
        node->quarters[side] &= (uint8_t)faces_within(node->face_bounds[side], left - 1);
        /* X2 is one move from X, so the bound after X, less one, holds for it too. */
        node->halves[side] &= (uint8_t)faces_within(node->face_bounds[side], left + 1 - half_cost);
        unsigned children = children_of(node, side);
        if (node->looked) {
            node->side = (uint8_t)(side ^= children_of(node, !side) < children);
        } else if (children >= WORTH_A_LOOK && left <= base + 3 && left > base + 1) {
            node->looked = true;
            worker->stack[worker->height++] = *node;
            continue;
        }
        Cube cube = load(node->sides[side]);
        for (const Probe *end = list_moves(node, parent, half_cost, probe); probe < end; probe++)
            send_probe(tables, &lookups, kept_flips, multiply(cube, move_cube(&lookups, probe->move)), probe);
    }
    worker->probes += worker->move_probe_count = (unsigned)(probe - worker->move_probes);
    worker->newer ^= 1;
}

static void push_children(const Search *search, Worker *worker) {
    const unsigned base = search->tables->base, count = worker->move_probe_count;
    const Node *parents = worker->batches[!worker->newer].parents;
    uint16_t passed[MAX_CHILDREN];
    unsigned survivors = 0;
    for (unsigned i = 0; i < count; i++) { /* the outcomes are unpredictable: always write, and count what passes */
        passed[survivors] = (uint16_t)i;
        survivors += probed_bound(base, worker->move_probes + i) <= worker->move_probes[i].left;
    }
    for (unsigned i = 0; i < survivors; i++) {
        const Probe *probe = worker->move_probes + passed[i];
        unsigned bound = probed_bound(base, probe);
        bool blind = (bound | probe->other_bound) == 0;
        Node *child = blind ? worker->suspects + worker->suspect_count++ : worker->stack + worker->height++;
        make_child(search, child, parents + probe->parent, probe, bound);
    }
}

/* Near the goal --------------------------------------------------------------------------------------------------- */

typedef enum { CORE, BALL, INVERSE_BALL, CORNERS_ALONE } NearTable;

/* Keeps those of the listed suspects that one near table cannot rule out, and returns how many they are. */
INLINE unsigned sift(const OptimalTables *tables, Worker *worker, NearTable table, uint16_t *listed, unsigned count) {
    uint32_t indexes[MAX_SUSPECTS];
    bool ball = table == BALL || table == INVERSE_BALL;
    const uint8_t *entries = ball ? tables->ball : table == CORE ? tables->core : tables->corners;
    for (unsigned i = 0; i < count; i++) {
        Cube cube = load(worker->suspects[listed[i]].sides[table == INVERSE_BALL]);
        indexes[i] = (uint32_t)(table == CORNERS_ALONE ? corners_index(&tables->lookups, cube)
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

/* The loop -------------------------------------------------------------------------------------------------------- */

/* Works until the time is up, any worker finds a solution, or no task is left. Solutions are in `worker->found`. */
static Outcome run_search(Search *search, Worker *worker, double seconds) {
    const double start = now();
    const uint64_t finds = shared_read(&search->finds);
    worker->found_count = 0;
    for (unsigned round = 1;; round++) {
        if (!worker_reserve(worker, 2 * MAX_CHILDREN + MAX_SUSPECTS + BATCH + ROOT_BATCH)) return OUT_OF_MEMORY;
        push_children(search, worker);
        probe_moves(search, worker);
        if (worker->suspect_count >= SIFT_BATCH || (worker->suspect_count && worker->height < BATCH))
            sift_suspects(search, worker);
        /* The next tasks start before these end, so that batches stay full. */
        while (worker->height < BATCH && !worker->found_count && push_roots(search, worker)) {}
        probe_faces(search, worker);

        if (worker->found_count) shared_add(&search->finds, 1);
        bool idle = !worker->batches[worker->newer].count && !worker->move_probe_count && !worker->suspect_count;
        if (idle && shared_read(&search->next_task) >= search->task_count) {
            flush_node_count(search, worker);
            return FINISHED;
        }
        if (shared_read(&search->finds) != finds || (round % 16 == 0 && elapsed(start, seconds))) return PAUSED;
    }
}

/* The symmetries that keep both the cube and the set of faces. */
static uint64_t group_of(const Lookups *lookups, const uint8_t *cube, unsigned faces) {
    uint64_t group = 0;
    for (unsigned index = 0; index < SYMMETRIES; index++) {
        const Symmetry *symmetry = lookups->symmetries + index;
        if (!equal(conjugate(load(cube), symmetry), load(cube))) continue;
        unsigned images = 0;
        for (unsigned face = 0; face < FACES; face++) images |= (faces >> face & 1) << symmetry->moves[3 * face] / 3;
        group |= (uint64_t)(images == faces) << index;
    }
    return group;
}
