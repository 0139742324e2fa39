/* The robots' search, compiled once for each backend.
 *
 * Heads and tails are tried by their length together. A tail T is handled by solving T·cube instead. Each head costs
 * one look-up among the endings, and each ending that fits it one among the finishes. Both wait in queues, so that
 * hundreds of reads from memory are under way at once.
 *
 * R and R' end the first phase alike, so only R is listed. The other is found as R and a finish that starts with R2,
 * which merge. The same goes for a tail's first turn.
 */
#pragma once

#include "keys.h"

INLINE void enqueue(Queue *queue, const Sequences *table, Key key) {
    Partial *item = queue->items + queue->count++;
    prefetch(bucket_of(table, key.hash));
    store(item->cube, key.cube);
    item->key = key.hash;
}

/* Empties the queue, and lists the items that pass their buckets' filters. */
INLINE unsigned take_hits(Queue *queue, const Sequences *table, Match *hits) {
    unsigned count = 0;
    for (const Partial *item = queue->items; item < queue->items + queue->count; item++) {
        hits[count].item = item;
        count += !(filter_of(item->key) & ~bucket_of(table, item->key)->filter);
    }
    for (Match *hit = hits; hit < hits + count; hit++) {
        const Bucket *bucket = bucket_of(table, hit->item->key);
        size_t end = bucket[1].start < table->entry_count ? bucket[1].start : table->entry_count;
        hit->entry = table->entries + (bucket->start < end ? bucket->start : end);
        hit->end = table->entries + end;
        hit->tried = 0;
        prefetch(hit->entry);
    }
    queue->count = 0;
    return count;
}

INLINE uint64_t sequence_of(uint64_t entry) { return entry & ((UINT64_C(1) << CHECK_SHIFT) - 1); }

static void append_turn(RobotSolution *solution, unsigned turn) {
    if (solution->count && solution->turns[solution->count - 1] / 16 == turn / 16)
        turn = merged(solution->turns[--solution->count], turn);
    if (turn % 16) solution->turns[solution->count++] = (uint8_t)turn;
}

static void append_searched(RobotSolution *solution, uint64_t turns) {
    if (!turns) return;
    append_searched(solution, turns >> TURN_BITS);
    append_turn(solution, turns % TURNS);
}

INLINE unsigned image_of(const TurnSet *turns, unsigned symmetry, unsigned turn) {
    return turns->images[symmetry % UPRIGHT_SYMMETRIES][turn] % TURNS;
}

/* Each symmetry that folds is undone by its third power. */
INLINE unsigned unfolded(const TurnSet *turns, unsigned symmetry, unsigned turn) {
    return image_of(turns, symmetry, image_of(turns, symmetry, image_of(turns, symmetry, turn)));
}

static void offer(Searcher *searcher, const Partial *lead, uint64_t finish) {
    const TurnSet *turns = searcher->tables.turns;
    RobotRun *run = searcher->run;
    RobotSolution solution = {.view = lead->view};
    append_searched(&solution, lead->head);
    for (uint64_t rest = lead->ending; rest; rest >>= TURN_BITS)
        append_turn(&solution, unfolded(turns, lead->folds[0], rest % TURNS));
    for (; finish; finish >>= TURN_BITS)
        append_turn(&solution, unfolded(turns, lead->folds[0], unfolded(turns, lead->folds[1], finish % TURNS)));
    append_searched(&solution, lead->tail);

    Cube cube = load(searcher->search->views[lead->view]);
    for (unsigned i = 0; i < solution.count; i++) {
        cube = turned(turns, cube, solution.turns[i]);
        solution.cost = (uint8_t)(solution.cost + turns->costs[solution.turns[i]]);
    }
    if (solution.cost >= run->below || !equal(cube, load(SOLVED))) return; /* other keys may have the same hash */
    if (!run->wants_many) run->below = solution.cost, run->count = 0;
    RobotSolution *place = run->found + run->count;
    if (run->count < MAX_FOUND) run->count++;
    else {
        place = run->found;
        for (RobotSolution *other = place; other < run->found + MAX_FOUND; other++)
            if (other->cost > place->cost) place = other;
        if (place->cost <= solution.cost) return;
    }
    *place = solution;
}

/* The least sequence that would make a solution too long after so many other turns. A bucket's come shortest first. */
INLINE uint64_t too_long(const Searcher *searcher, unsigned others) {
    if (searcher->run->below <= others) return 0;
    unsigned most = searcher->run->below - 1 - others;
    return UINT64_C(1) << TURN_BITS * (most < MAX_STORED ? most : MAX_STORED);
}

static void find_finishes(Searcher *searcher) {
    Match hits[QUEUE];
    for (Match *hit = hits, *end = hits + take_hits(&searcher->leads, &searcher->tables.finishes, hits); hit < end;
         hit++) {
        unsigned merging = 2 * (unsigned)searcher->tables.turns->twin_turns, others = hit->item->length;
        const uint64_t least = too_long(searcher, others > merging ? others - merging : 0);
        for (; hit->entry < hit->end && sequence_of(*hit->entry) < least; hit->entry++)
            if (*hit->entry >> CHECK_SHIFT == check_of(hit->item->key))
                offer(searcher, hit->item, sequence_of(*hit->entry));
    }
}

/* Queues the cube that a head and `count` more turns lead to. */
INLINE void try_lead(Searcher *searcher, const Partial *head, Cube cube, uint64_t turns, unsigned count) {
    Key key = finish_key(&searcher->tables.lookups, cube);
    Partial *lead = searcher->leads.items + searcher->leads.count;
    *lead = *head;
    lead->ending = turns;
    lead->length = (uint8_t)(head->length + count);
    lead->folds[1] = (uint8_t)key.symmetry;
    enqueue(&searcher->leads, &searcher->tables.finishes, key);
    if (searcher->leads.count == QUEUE) find_finishes(searcher);
    searcher->lookups++;
}

static void try_group_turns(Searcher *searcher, const Partial *head, const uint8_t *cube, uint64_t sequence,
                            unsigned count, uint64_t next, unsigned left) {
    const TurnSet *turns = searcher->tables.turns;
    for (next &= turns->group; next; next &= next - 1) {
        const unsigned turn = lowest_bit(next);
        const uint64_t longer = sequence | (uint64_t)turn << TURN_BITS * count;
        uint8_t slots[CUBE_BYTES];
        store(slots, turned(turns, load(cube), turn));
        try_lead(searcher, head, load(slots), longer, count + 1);
        if (left > 1) try_group_turns(searcher, head, slots, longer, count + 1, turns->follows[turn], left - 1);
    }
}

/* While a second phase may be longer than a finish, up to `most` of its first turns are searched. */
INLINE void try_ending(Searcher *searcher, const Partial *head, uint64_t ending, unsigned most) {
    const TurnSet *turns = searcher->tables.turns;
    Cube cube = load(head->cube);
    unsigned count = 0;
    for (uint64_t rest = ending; rest; rest >>= TURN_BITS, count++) cube = turned(turns, cube, rest % TURNS);
    try_lead(searcher, head, cube, ending, count);
    const unsigned reach = head->length + count + (unsigned)turns->longest_finish + 1, below = searcher->run->below;
    if (below <= reach || !most) return;
    const unsigned left = below - reach < most ? below - reach : most;
    uint8_t slots[CUBE_BYTES];
    store(slots, cube);
    try_group_turns(searcher, head, slots, ending, count, turns->follows[0], left);
}

/* Goes on through the hits, and pauses for the clock: a cube near the group has endless endings. */
static void find_endings(Searcher *searcher) {
    const TurnSet *turns = searcher->tables.turns;
    for (; searcher->hits_done < searcher->hit_count; searcher->hits_done++) {
        Match *hit = searcher->hits + searcher->hits_done;
        const Partial *head = hit->item;
        /* An ending that merges with the head's last turn was met with a shorter head. */
        const uint64_t merging = turns->merges[image_of(turns, head->folds[0], head->head % TURNS)];
        const uint64_t least = too_long(searcher, head->length);
        for (; hit->entry < hit->end && sequence_of(*hit->entry) < least; hit->entry++) {
            if (*hit->entry >> CHECK_SHIFT != check_of(head->key) || merging >> *hit->entry % TURNS & 1) continue;
            if (searcher->lookups >= QUEUE) return;
            /* One head's endings lead to much the same cubes, so only a bound is worth trying very many. */
            if (hit->tried >= MANY_ENDINGS && (head->tail || head->view != searcher->search->first_view)) break;
            try_ending(searcher, head, sequence_of(*hit->entry), hit->tried ? hit->tried < MANY_ENDINGS : 2u);
            hit->tried++;
        }
    }
}

/* Queues the heads that go on from each parent, as far as there is room, unless none of them can have an ending. */
static void queue_heads(Searcher *searcher) {
    const RobotTables *tables = &searcher->tables;
    const TurnSet *turns = tables->turns;
    Queue *heads = &searcher->heads;
    for (; searcher->parents_done < searcher->parents.count && heads->count + TURNS <= QUEUE;
         searcher->parents_done++) {
        const Partial *parent = searcher->parents.items + searcher->parents_done;
        if (parent->key < tables->reach_bits && !(tables->reach[parent->key / 8] >> parent->key % 8 & 1)) continue;
        for (uint64_t next = parent->length ? turns->follows[parent->head % TURNS] : 1; next; next &= next - 1) {
            Key key = ending_key(&tables->lookups, turned(turns, load(parent->cube), lowest_bit(next)));
            Partial *head = heads->items + heads->count;
            *head = *parent;
            head->head = parent->head << TURN_BITS | lowest_bit(next);
            head->folds[0] = (uint8_t)key.symmetry;
            enqueue(heads, &tables->endings, key);
        }
    }
}

INLINE void queue_parent(Searcher *searcher, Cube cube, uint64_t head, uint64_t tail, unsigned view) {
    Partial *parent = searcher->parents.items + searcher->parents.count++;
    store(parent->cube, cube);
    parent->head = head;
    parent->tail = tail;
    parent->view = (uint8_t)view;
    parent->length = (uint8_t)searcher->length;
    parent->key = first_phase_index(&searcher->tables.lookups, cube);
    if (parent->key < searcher->tables.reach_bits) prefetch(searcher->tables.reach + parent->key / 8);
}

/* Reads `length` digits of `*number` as turns, the first among `next`, and gives the cube that they make.
 * Returns false if they are no sequence that is searched. */
INLINE bool read_turns(const TurnSet *turns, uint64_t *number, unsigned length, uint64_t next, uint64_t *sequence,
                       Cube *cube) {
    for (*sequence = 0, *cube = load(SOLVED); length--; *number /= turns->count) {
        unsigned turn = turns->listed[*number % turns->count] % TURNS;
        if (!(next >> turn & 1)) return false;
        *sequence = *sequence << TURN_BITS | turn;
        *cube = turned(turns, *cube, turn);
        next = turns->follows[turn];
    }
    return true;
}

/* Each length has stages. Stage 0 has the first view with no tail, which is all that a bound needs. The next have ever
 * shorter tails, and the last the other views with none. A task fixes all but the head's last two turns. */
INLINE unsigned tail_length(const Searcher *searcher) {
    return searcher->stage && searcher->length ? searcher->length - searcher->stage : 0;
}

INLINE unsigned fixed_turns(const Searcher *searcher) {
    unsigned head = searcher->length - tail_length(searcher);
    return head > 2 ? head - 2 : 0;
}

static void queue_task(Searcher *searcher, uint64_t task) {
    const TurnSet *turns = searcher->tables.turns;
    const RobotSearch *search = searcher->search;
    while (task >= searcher->stage_end && searcher->length < MAX_SEARCHED) {
        if (searcher->stage && searcher->stage >= searcher->length) searcher->length++, searcher->stage = 0;
        else searcher->stage++;
        uint64_t count = 1;
        for (unsigned digits = tail_length(searcher) + fixed_turns(searcher); digits; digits--) count *= turns->count;
        searcher->stage_start = searcher->stage_end;
        searcher->stage_end += count;
    }
    const unsigned tails = tail_length(searcher);
    uint64_t number = task - searcher->stage_start, head, tail;
    Cube before, after;
    if (!read_turns(turns, &number, tails, turns->borders, &tail, &before) ||
        !read_turns(turns, &number, fixed_turns(searcher), turns->follows[0], &head, &after))
        return;
    for (unsigned i = searcher->stage && !tails; i < (searcher->stage ? search->view_count : 1); i++) {
        const unsigned view = (search->first_view + i) % search->view_count;
        Cube cube = multiply(multiply(before, load(search->views[view])), after);
        /* Turn 0 stands in where the head is too short to have this one. */
        for (uint64_t next = searcher->length - tails > 1 ? turns->follows[head % TURNS] : 1; next; next &= next - 1)
            queue_parent(searcher, turned(turns, cube, lowest_bit(next)), head << TURN_BITS | lowest_bit(next), tail,
                         view);
    }
}

/* How many lengths' first stages are all taken. */
INLINE unsigned begun_lengths(const Searcher *searcher) { return searcher->length + (searcher->stage > 0); }

static void queue_parents(Searcher *searcher) {
    /* Every earlier task of this thread's is done, once the leads that wait are. */
    searcher->covered = begun_lengths(searcher);
    searcher->parents.count = searcher->parents_done = 0;
    while (searcher->parents.count + MAX_ROBOT_VIEWS * TURNS <= QUEUE && begun_lengths(searcher) == searcher->covered) {
        if (searcher->task % TASKS_AT_ONCE == 0)
            searcher->task = shared_add(&searcher->search->next_task, TASKS_AT_ONCE);
        queue_task(searcher, searcher->task++);
    }
}

/* Works until it has a bound and the time is up, or there is no room for more solutions. A searcher starts as zeros. */
static void run_robot(RobotSearch *search, Searcher *searcher, RobotRun *run, double seconds) {
    searcher->tables = *search->tables, searcher->search = search, searcher->run = run;
    if (!searcher->stage_end) searcher->stage_end = 1;
    run->count = 0;
    const double start = now();
    do {
        if (searcher->hits_done == searcher->hit_count) {
            if (searcher->parents_done == searcher->parents.count) queue_parents(searcher);
            queue_heads(searcher);
            searcher->hit_count = take_hits(&searcher->heads, &searcher->tables.endings, searcher->hits);
            searcher->hits_done = 0;
        }
        searcher->lookups = 0;
        find_endings(searcher);
    } while (run->count < MAX_FOUND && (!searcher->covered || !elapsed(start, seconds)));
    find_finishes(searcher);
}

/* Keeps the cube, and its inverse, as each of these symmetries shows it. The first view is the one with the fewest
 * endings, since it will be searched in full. */
static void begin_robot(RobotSearch *search, const uint8_t *cube, const uint8_t *symmetries, unsigned count) {
    search->view_count = 2 * count;
    for (unsigned i = 0; i < count; i++) {
        store(search->views[2 * i], conjugate(load(cube), search->tables->lookups.symmetries + symmetries[i]));
        invert(search->views[2 * i + 1], search->views[2 * i]);
    }
    uint32_t fewest = UINT32_MAX;
    for (unsigned view = 0; view < search->view_count; view++) {
        uint64_t hash = ending_key(&search->tables->lookups, load(search->views[view])).hash;
        const Bucket *bucket = bucket_of(&search->tables->endings, hash);
        if (bucket[1].start - bucket->start < fewest)
            fewest = bucket[1].start - bucket->start, search->first_view = view;
    }
}
