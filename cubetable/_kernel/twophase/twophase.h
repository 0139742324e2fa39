/* The state of a two-phase search for one cube. docs/method.md explains it; twophase_loop.h runs it. */
#pragma once

#include "../shared/tables.h"

enum {
    VIEWS = 6, /* the cube on three axes, and its inverse on three */
    MAX_PHASE_LENGTH = 48,
    MAX_PHASE_FOUND = 32,
};

typedef struct {
    const PhaseTables *tables;
    uint8_t views[VIEWS][CUBE_BYTES];
    unsigned parity, bound;
    unsigned repeated;         /* the views that are like an earlier one, as those of a symmetric cube are */
    uint64_t next_task, limit; /* shared; only solutions of at most `limit` are wanted */
} TwoPhase;

typedef struct {
    bool wants_many; /* then a solution does not lower the limit, while there is room for more */
    uint8_t moves[MAX_PHASE_FOUND][MAX_PHASE_LENGTH], counts[MAX_PHASE_FOUND];
    unsigned found;
    unsigned level; /* the first phase's length, in the last task taken */
    bool exhausted;
} PhaseResult;

/* The moves that a scramble may use: anywhere, as its first, and as its last. Each is a mask. */
typedef struct {
    unsigned any, first, last;
} ScrambleMoves;
