/* The hot loop of IDA*, compiled once for each backend.
 *
 * A half turn leaves the solved pattern as it is. So when one side of a node is turned, the other side's pattern is
 * the same after X and X', and unchanged by X2. A node therefore goes through three stages:
 *
 *   list_faces     choose the side to turn, and probe the *other* side once for each face
 *   list_moves     drop the faces that failed, and probe the turned side once for each move
 *   push_children  make the children that passed both
 *
 * The time goes to waiting for table entries, so nothing recurses: each round moves a batch of nodes through each
 * stage, and then sends all their probes. No outcome can be predicted, so the loops avoid branches. They always
 * write, and count only what passes.
 */
#pragma once

#include "pipeline.h"
#include "near_check.h"

INLINE void push_children(const Search *search, Worker *worker) {
    const Pipeline *pipeline = &worker->pipeline;
    const unsigned base = search->tables->base;
    uint16_t passed[MAX_CHILDREN];
    Node *top = worker->stack + worker->height;
    for (unsigned i = 0, count = read_entries(pipeline, 0, pipeline->moves, passed); i < count; i++) {
        Candidate move = pipeline->candidates[passed[i]];
        const Node *parent = (const void *)((const uint8_t *)pipeline + field(move, FIRST));
        unsigned bound = bound_at(pipeline, base, passed[i]), other_bound = field(move, OTHER_BOUND);
        Node *child = bound | other_bound ? top++ : worker->near_nodes + worker->near_count++;
        make_child(search, child, parent, field(move, MOVE), field(move, LEFT));
        child->bounds[0] = (uint8_t)bound;
        child->bounds[1] = (uint8_t)other_bound;
    }
    worker->height = (size_t)(top - worker->stack);
}

INLINE unsigned list_moves(const OptimalTables *tables, const Pipeline *pipeline, Candidate *moves) {
    const unsigned base = tables->base, half_cost = tables->half_cost;
    const Candidate next_move = with(MOVE, 1) + with(SECOND, CUBE_BYTES);
    uint16_t passed[BATCH * FACES];
    unsigned count = 0;
    for (unsigned i = 0, faces = read_entries(pipeline, pipeline->moves, pipeline->count, passed); i < faces; i++) {
        Candidate face = pipeline->candidates[passed[i]];
        unsigned bound = bound_at(pipeline, base, passed[i]), inherited = field(face, OTHER_BOUND);
        unsigned left = field(face, LEFT), after_half = left + 1 - half_cost;
        /* That was X times side 1. This is side 0 times X. */
        Candidate turn = with(FIRST, field(face, SECOND) - CUBE_BYTES) + with(SECOND, field(face, FIRST));
        turn += with(MOVE, field(face, MOVE));
        moves[count] = turn + with_limit(base, left) + with(LEFT, left) + with(OTHER_BOUND, bound);
        moves[count + 1] = moves[count] + 2 * next_move;
        count += 2u * (bound <= left);
        moves[count] =
            turn + next_move + with_limit(base, after_half) + with(LEFT, after_half) + with(OTHER_BOUND, inherited);
        count += inherited <= after_half;
    }
    return count;
}

/* Makes all the children of a node about which the pattern table has nothing to say. */
static void expand_unprobed(const Search *search, Worker *worker, const Node *node) {
    for (unsigned move = 0; move < MOVES; move++) {
        unsigned cost = cost_of(move, search->tables->half_cost);
        if (!(node->faces[0] >> move / 3 & 1) || cost > node->left) continue;
        bool far = node->left > search->tables->base;
        Node *child = far ? worker->stack + worker->height++ : worker->near_nodes + worker->near_count++;
        make_child(search, child, node, move, node->left - cost);
        child->bounds[0] = child->bounds[1] = 0;
    }
}

INLINE void flush_node_count(Search *search, Worker *worker) {
    if (worker->counted_nodes) shared_add(&search->tasks[worker->counted_task].nodes, worker->counted_nodes);
    worker->counted_nodes = 0;
}

/* Copies the node with the side that has fewer children first, or on a tie the cube's own. */
INLINE void choose_side(Node *chosen, const Node *node, unsigned half_cost) {
    static const unsigned counts[8] = {0, 1, 1, 2, 1, 2, 2, 3}; /* of the bits that are set */
    unsigned children[2];
    for (unsigned side = 0; side < 2; side++) {
        bool half_turns = node->bounds[!side] + half_cost <= node->left;
        children[side] = (counts[node->faces[side] % 8] + counts[node->faces[side] / 8]) * (2u + half_turns);
    }
    unsigned side = children[1] < children[0] + node->end;
    memcpy(chosen->path, node->path, NODE_TAIL);
    store(chosen->sides[0], load(node->sides[side]));
    store(chosen->sides[1], load(node->sides[!side]));
    chosen->end = (uint8_t)(node->end ^ side);
    chosen->bounds[1] = node->bounds[!side];
    chosen->faces[0] = node->faces[side];
    chosen->faces[1] = node->faces[!side];
}

INLINE unsigned list_faces(Search *search, Worker *worker, Node *parents, Candidate *faces) {
    const unsigned base = search->tables->base, half_cost = search->tables->half_cost;
    /* Further from the end, no bound could cut a child or even its half turns. Closer to it, the core says more. */
    const unsigned nearest = search->tables->radius, furthest = base + 3 + half_cost;
    unsigned taken = worker->height < BATCH ? (unsigned)worker->height : BATCH, count = 0, unprobed_count = 0;
    const Node *popped = worker->stack + (worker->height -= taken), *unprobed[BATCH];
    for (Node *node = parents; node < parents + taken; node++, popped++) {
        choose_side(node, popped, half_cost);
        unsigned left = popped->left, inherited = node->bounds[1], allowed = node->faces[0];
        if (popped->task != worker->counted_task) flush_node_count(search, worker);
        worker->counted_task = popped->task;
        worker->counted_nodes++;
        if (left < nearest || left > furthest) {
            unprobed[unprobed_count++] = node;
            continue;
        }
        /* X2 is one move from X. So where half turns are possible, X's bound may be one more than X2 could bear. */
        unsigned most = inherited + half_cost <= left ? left + 1 - half_cost : left - 1;
        Candidate face = with(FIRST, offsetof(Pipeline, move_cubes)) + with_limit(base, most) + with(LEFT, left - 1);
        face += with(SECOND, (size_t)(node->sides[1] - (uint8_t *)&worker->pipeline)) + with(OTHER_BOUND, inherited);
        for (unsigned number = 0; number < FACES; number++) {
            faces[count] = face;
            count += allowed >> number & 1;
            face += with(FIRST, 3 * CUBE_BYTES) + with(MOVE, 3);
        }
    }
    for (unsigned i = 0; i < unprobed_count; i++) expand_unprobed(search, worker, unprobed[i]);
    return count;
}

static void run_round(Search *search, Worker *worker) {
    Pipeline *pipeline = &worker->pipeline;
    Candidate moves[MAX_CHILDREN + 2];
    push_children(search, worker);
    pipeline->moves = list_moves(search->tables, pipeline, moves);
    memcpy(pipeline->candidates, moves, pipeline->moves * sizeof *moves);
    if (worker->near_count >= NEAR_BATCH || (worker->near_count && worker->height < BATCH))
        check_near_nodes(search, worker);
    /* The next tasks start before these end, so that batches stay full. */
    while (worker->height < BATCH && !worker->found_count && push_roots(search, worker)) {
    }
    pipeline->newer ^= 1;
    Candidate *faces = pipeline->candidates + pipeline->moves;
    pipeline->count = pipeline->moves + list_faces(search, worker, pipeline->batches[pipeline->newer], faces);
    send_probes(search->tables, pipeline);
    worker->probes += pipeline->count;
}

/* Works until the time is up, any worker finds a solution, or no task is left. Solutions are in `worker->found`. */
static Outcome run_search(Search *search, Worker *worker, double seconds) {
    const double start = now();
    const uint64_t finds = shared_read(&search->finds);
    worker->found_count = 0;
    for (unsigned round = 1;; round++) {
        if (!worker_reserve(worker, 2 * MAX_CHILDREN + MAX_NEAR_NODES + BATCH + ROOT_BATCH)) return OUT_OF_MEMORY;
        run_round(search, worker);
        if (worker->found_count) shared_add(&search->finds, 1);
        bool idle = !worker->height && !worker->near_count && !worker->pipeline.count;
        if (idle && shared_read(&search->next_task) >= search->task_count) {
            flush_node_count(search, worker);
            return FINISHED;
        }
        if (shared_read(&search->finds) != finds || (round % 32 == 0 && elapsed(start, seconds))) return PAUSED;
    }
}
