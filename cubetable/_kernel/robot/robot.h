/* The two-phase search by look-up, for robots. docs/method.md explains it.
 *
 * A solution is a *head*, an *ending*, a *finish* and a *tail*. The ending completes the first phase, and the finish is
 * the whole second phase. Both are looked up in lists of every short sequence, so only heads and tails are searched.
 */
#pragma once

#include "../shared/tables.h"

enum {
    TURNS = 64, /* turn 16 × axis + 4 × near + far gives the axis's two faces so many quarter turns. 0 is none */
    TURN_BITS = 6,
    MAX_STORED = 9,                       /* turns in an entry, the first in its low bits */
    CHECK_SHIFT = MAX_STORED * TURN_BITS, /* above them are ten bits of the key's hash */
    MAX_SEARCHED = 10,                    /* turns of head and tail together. No search lives to see it */
    MAX_ROBOT_TURNS = MAX_SEARCHED + 2 * MAX_STORED,
    MAX_ROBOT_VIEWS = 6,
    MAX_FOUND = 64,
    QUEUE = 640, /* a task may add a head for each view and turn */
    MANY_ENDINGS = 32,
    TASKS_AT_ONCE = 16,
};

/* The turns of one robot in one metric, as cube/robots.py packs them. A set of turns is a mask. */
typedef struct {
    uint64_t follows[TURNS]; /* those that may come next in a sequence. `follows[0]` is all that cost 1 */
    uint64_t merges[TURNS];  /* those that make one turn with this one, or none */
    uint64_t group;          /* those of the second phase */
    uint64_t borders;        /* those that may lie next to it: of R, R2 and R', only R */
    uint64_t count;          /* of the turns that cost 1 */
    uint64_t twin_turns;     /* that it takes to make R' L' of R L */
    uint64_t longest_finish;
    uint8_t listed[TURNS];
    uint8_t cubes[TURNS][CUBE_BYTES];
    uint8_t images[UPRIGHT_SYMMETRIES][TURNS];
    uint8_t costs[TURNS]; /* in the metric that is asked for, which need not be the one searched in */
} TurnSet;

typedef struct {
    uint32_t start;  /* its entries end where the next bucket's start */
    uint32_t filter; /* two bits for each key */
} Bucket;

/* Sequences, by the hash of the cubes that they solve or bring into the group. */
typedef struct {
    Bucket *buckets;
    uint64_t *entries;
    size_t entry_count;
    unsigned bucket_bits; /* there are 2 to this power, and one more to end the last */
} Sequences;

typedef enum { ENDING_LIST, FINISH_LIST, REACH_BITS } RobotList;

typedef struct {
    Lookups lookups; /* with folds by only those symmetries that keep the robot's faces */
    const TurnSet *turns;
    Sequences endings, finishes;
    /* Where endings are rare, a bit for each first-phase index: whether a turn could lead to a cube that has one. */
    uint8_t *reach;
    size_t reach_bits;
} RobotTables;

typedef struct {
    const RobotTables *tables;
    uint8_t views[MAX_ROBOT_VIEWS][CUBE_BYTES];
    unsigned view_count, first_view;
    uint64_t next_task; /* shared */
} RobotSearch;

typedef struct {
    uint8_t turns[MAX_ROBOT_TURNS], count, cost, view;
} RobotSolution;

typedef struct {
    /* Only solutions that cost less are wanted. Unless `wants_many`, each one that is found lowers it. */
    unsigned below;
    bool wants_many;
    RobotSolution found[MAX_FOUND]; /* the cheapest */
    unsigned count;
} RobotRun;

/* A cube on its way to a solution. The head and the tail are kept last turn first. */
typedef struct {
    uint8_t cube[CUBE_BYTES];
    uint64_t key, head, tail, ending; /* a parent's key is its bit of `reach`, and any other's a hash */
    uint8_t view, length, folds[2];
} Partial;

typedef struct {
    Partial items[QUEUE];
    unsigned count;
} Queue;

/* The entries that may suit an item of a queue. */
typedef struct {
    const Partial *item;
    const uint64_t *entry, *end;
    unsigned tried;
} Match;

/* One thread's part of a search. */
typedef struct {
    RobotTables tables;
    RobotSearch *search;
    RobotRun *run;
    Queue parents, heads, leads; /* a parent is a head but for its last turn */
    Match hits[QUEUE];           /* of the heads */
    unsigned parents_done, hit_count, hits_done, lookups;
    uint64_t task, stage_start, stage_end;
    unsigned length, stage; /* of its last task. The length is that of head and tail together */
    unsigned covered;       /* it has no work left on the first view's heads that are shorter than this */
} Searcher;

/* The turn that two about one axis make together. */
INLINE unsigned merged(unsigned a, unsigned b) { return (a & 48) | (((a & 12) + (b & 12)) & 12) | ((a + b) & 3); }

INLINE unsigned undone_turn(unsigned turn) { return merged(turn, merged(turn, turn)); }
