/* The state of an IDA* search for one cube. docs/method.md explains it; search_loop.h runs it.
 *
 * Each length is cut into tasks by its first few moves. Workers, one a thread, take tasks from the one list.
 */
#pragma once

#include "tables.h"

#ifndef BATCHN
#define BATCHN 32
#endif
enum {
    MAX_PREFIX = 4,
    BATCH = BATCHN, /* nodes expanded together, so that their cache misses overlap */
    MAX_CHILDREN = BATCH * MOVES,
    SIFT_BATCH = 64,
    MAX_SUSPECTS = SIFT_BATCH + 2 * MAX_CHILDREN,
    ROOT_BATCH = 8,
};

typedef struct {
    uint64_t group; /* the symmetries of the cube that fix these moves too */
    uint64_t nodes; /* at the last length searched */
    uint8_t moves[MAX_PREFIX];
    uint32_t place; /* in the list before it was sorted */
} Task;

/* Side 0 is the cube, whose moves begin the solution. Side 1 is its inverse, whose moves, undone, end it. */
typedef struct {
    uint8_t sides[2][CUBE_BYTES];
    uint8_t face_bounds[2][8];      /* by face: the other side's bound after a quarter turn of this side, or 0 */
    uint8_t path[MAX_LENGTH];       /* 2 * move + side, since the task's moves */
    uint16_t task;
    uint8_t steps, left;            /* moves in the path, and the length still to go */
    uint8_t bounds[2];              /* from the pattern table, or 0 */
    uint8_t quarters[2], halves[2]; /* the faces that each side may still turn that far */
    uint8_t side;                   /* the one whose turns are being probed */
    uint8_t looked;                 /* whether the turns of the other side have been, too */
} Node;

/* A pattern entry on its way from memory. */
typedef struct {
    const uint8_t *at;
    uint8_t shift, parent, move, left, other_bound;
} Probe;

typedef struct {
    Node parents[BATCH];
    unsigned count;
} Batch;

typedef struct {
    Node *stack;
    size_t height, capacity;

    /* Two batches are in flight: one waits for the probes of its faces, the other for those of its moves. */
    Batch batches[2];
    unsigned newer;
    Probe face_probes[BATCH * FACES], move_probes[MAX_CHILDREN];
    unsigned face_probe_count, move_probe_count;

    Node suspects[MAX_SUSPECTS]; /* nodes that the pattern table cannot tell from solved */
    unsigned suspect_count;

    uint8_t found[MAX_SUSPECTS + ROOT_BATCH][MAX_LENGTH + 1]; /* a count of moves, then the moves */
    unsigned found_count;

    unsigned counted_task; /* nodes are added to a task in runs, as threads would contend for its line */
    uint64_t counted_nodes, probes;
    bool busy;
} Worker;

typedef struct {
    const OptimalTables *tables;
    uint8_t cube[CUBE_BYTES];
    unsigned faces, length, prefix;
    uint64_t group; /* the symmetries that keep both the cube and the faces */

    Task *tasks;
    size_t task_count;
    uint64_t next_task, finds; /* shared */
} Search;

typedef enum { PAUSED, FINISHED, OUT_OF_MEMORY } Outcome;

/* The parity of the corners' order, and so of every solution's quarter turns. */
unsigned corner_parity(const uint8_t *cube);
bool is_legal(const uint8_t *cube);

/* These return NULL or false when memory runs out. */
Worker *worker_new(void);
void worker_free(Worker *worker);
void worker_clear(Worker *worker);
bool worker_reserve(Worker *worker, size_t nodes);

/* Prepares the tasks for solutions of exactly this length. The workers must be cleared. */
bool search_begin(Search *search, unsigned length);
void search_free(Search *search);
