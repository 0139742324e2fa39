/* The join: every pattern of a source is multiplied by a cube and looked up in a ball, a row of the ball at a time.
 * docs/method.md has the idea, and docs/table-format.md the arrays. Python makes them all. */
#pragma once

#include "../shared/tables.h"

enum {
    SIXTHS = 6,           /* a pattern's last digit: which of the corner orders that half turns cannot make alike */
    SHAPES = 9,           /* the ways in which a row's tetrads can lie */
    PLANES = 7,           /* twelve edge digits and the sixth, two to a byte */
    ENDINGS = 10,         /* for each axis: its lower face alone, both, its higher face alone. Then: several ways */
    LONGEST_SOURCE = 8,   /* a sequence is one 64-bit word */
    LONGEST_LIST = 65535, /* of patterns */
    LONGEST_PREFIX = 16,
    KEY_RUN = 64, /* keys are made this many at a time, so reading and writing run over by fewer than that */
};

/* Which solutions a sweep looks for: those of its own length, and those with a half turn more in the middle. */
enum { EXACT = 1, LONGER = 2 };

typedef struct {
    uint8_t cube[CUBE_BYTES]; /* has the row's own corner value */
    uint64_t symmetries;      /* one for each corner value of the class, which it takes to the row's */
    uint32_t coarse_start, coarse_words, fine_start, fine_blocks;
    uint32_t shape, unused;
} BallRow;

/* The patterns of a source that have one row's corner value. */
typedef struct {
    uint32_t first;               /* the number of its first pattern */
    uint16_t starts[ENDINGS + 1]; /* where each ending begins, and then the count */
    uint16_t shape, unused[2];
} PatternList;

/* What undoing one symmetry does to a pattern. */
typedef struct {
    uint8_t values[3][16];      /* by place in a key's byte and digit: what the digit's image adds to the byte */
    uint8_t origins[16];        /* by edge slot: the slot that lands here */
    uint8_t sixths[SHAPES][16]; /* by shape and sixth: its image */
} Unfolding;

typedef struct {
    uint32_t words[8];
} FineBlock;

typedef struct JoinBackend JoinBackend;

typedef struct {
    const JoinBackend *backend;
    Lookups lookups;
    const BallRow *rows;
    uint32_t *coarse; /* written only by a build */
    FineBlock *fine;

    unsigned longest_source;
    const PatternList (*lists)[CORNER_CLASSES]; /* by length */
    const uint8_t *digits;
    const uint32_t *first_sequences; /* by pattern */
    const uint64_t *sequences;       /* a byte a move, plus one, and the last move lowest */

    const Unfolding *unfoldings;
    const uint8_t *sixths; /* by corner order */
    const uint8_t (*samples)[SIXTHS][CUBE_BYTES];
} JoinTables;

/* A start's cube under one symmetry. */
typedef struct {
    uint8_t cube[CUBE_BYTES];
    uint8_t inverse_edges[16];
    uint32_t flips;             /* of the inverse, in their places in a key */
    uint8_t next_face;          /* the image of the prefix's last face, or FACES if there is no prefix */
    uint8_t first_alike;        /* the first symmetry that gives the same view */
    uint8_t sixths[SHAPES][16]; /* by the row's shape and a pattern's sixth: what the product's adds to a key */
} View;

/* A cube after a few moves, the prefix, and the length of the source whose moves come next. */
typedef struct {
    uint8_t original[CUBE_BYTES], prefix[LONGEST_PREFIX];
    unsigned prefix_length, source;

    uint8_t cube[CUBE_BYTES];
    bool ends_axis;  /* the prefix ends on a higher face, so the opposite one may not follow either */
    bool symmetric;  /* some views are alike */
    double patterns; /* that land in a row from one view, on average */
    View *views;
} JoinStart;

/* One pass through the ball, for all of its starts together. */
typedef struct {
    const JoinTables *tables;
    JoinStart *starts;
    unsigned start_count;
    double patterns;   /* the sum of the starts' */
    uint64_t next_row; /* shared */
} Sweep;

/* A pattern that the ball holds. The two symmetries lead back from its list to the start's cube. */
typedef struct {
    uint32_t pattern;
    uint16_t start;
    uint8_t view, fold;
} Hit;

/* The moves after a start's prefix. The ball holds the pattern of the cube that they leave, and of its inverse. */
typedef struct {
    uint16_t start;
    uint8_t longer, length, moves[12];
} JoinPath;

/* A key that passed the coarse filter: its fine_hash(), and which of the keys of its row and start it is. */
typedef struct {
    uint32_t hash, place;
} Survivor;

/* Where a candidate came from: a hit, one of its sequences, and the face of a half turn after it, or FACES. */
typedef struct {
    uint32_t sequence;
    uint16_t hit, face;
} Origin;

enum { KEY_BATCH = 512, SURVIVOR_BATCH = 1024, HIT_BATCH = 256, CANDIDATE_BATCH = 256, FINALIST_BATCH = 256 };

typedef struct {
    uint32_t keys[KEY_BATCH + LONGEST_LIST + 1 + 4 * KEY_RUN];
    Survivor survivors[SURVIVOR_BATCH + KEY_BATCH + LONGEST_LIST + 1];
    Hit hits[HIT_BATCH];
    uint8_t candidates[CANDIDATE_BATCH + FACES][CUBE_BYTES];
    Origin origins[CANDIDATE_BATCH + FACES];
    unsigned hit_count, wanted;

    bool busy, out_of_memory;
    uint64_t row;   /* in hand */
    unsigned start; /* the next to probe it with */

    /* What one run gives back. */
    uint8_t (*finalists)[CUBE_BYTES];
    JoinPath *paths;
    size_t finalist_count, finalist_capacity;
    uint64_t probes, checks;
} JoinWorker;

struct JoinBackend {
    const char *name;
    void (*find_keys)(const JoinTables *tables, const uint64_t *sequences, uint32_t *keys, size_t count);
    void (*prepare_start)(const JoinTables *tables, JoinStart *start, unsigned views);
    uint64_t (*fill_row)(const Sweep *sweep, unsigned row, uint32_t *keys, uint32_t *coarse, FineBlock *fine);
    bool (*run_sweep)(Sweep *sweep, JoinWorker *worker, double seconds);
};

#define JOIN_BACKEND(name) \
    { name, find_keys, prepare_start, fill_row, run_sweep }

extern const JoinBackend PORTABLE_JOIN, VECTOR_JOIN, AVX512_JOIN;

/* The backend of this name, or NULL if this CPU cannot run it. With no name, the quickest that it can. */
const JoinBackend *join_backend(const char *name);

JoinWorker *join_worker_new(void);
void join_worker_free(JoinWorker *worker);
void add_finalist(JoinWorker *worker, const uint8_t *cube, const JoinPath *path);
