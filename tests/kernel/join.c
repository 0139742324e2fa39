/* Runs the join's backends on the same work, with no Python, so that it can run under an emulator.
 * Its argument is a folder with 3x3-htm-r9 and 3x3-htm-near. See test_backends.py. */
#include "join/join.h"
#include "shared/cube.h"
#include "stored.h"

static void report(const char *name, JoinTables tables) {
    if ((tables.backend = join_backend(name)) == NULL) return;
    static View views[2][SYMMETRIES];
    JoinStart starts[2] = {{.prefix = {4}, .prefix_length = 1, .source = 6}, {.source = 5}};
    Cube cube = load(SOLVED);
    for (unsigned step = 0; step < 13; step++) cube = multiply(cube, move_cube(&tables.lookups, step * 7 % MOVES));
    Sweep sweep = {&tables, starts, 2, 0, CORNER_CLASSES - 400};
    for (unsigned i = 0; i < 2; i++) {
        store(starts[i].original, cube);
        starts[i].views = views[i];
        tables.backend->prepare_start(&tables, starts + i, SYMMETRIES);
        sweep.patterns += starts[i].patterns;
    }
    JoinWorker *worker = join_worker_new();
    worker->wanted = EXACT | LONGER;
    while (!tables.backend->run_sweep(&sweep, worker, 1e9)) continue;
    uint64_t hash = mix(1, worker->paths, worker->finalist_count * sizeof(JoinPath));
    hash = mix(hash, worker->finalists, worker->finalist_count * CUBE_BYTES);

    for (unsigned row = 0; row < CORNER_CLASSES; row += 397) {
        uint32_t *coarse = calloc(tables.rows[row].coarse_words, sizeof *coarse);
        FineBlock *fine = calloc(tables.rows[row].fine_blocks, sizeof *fine);
        tables.backend->fill_row(&sweep, row, worker->keys, coarse, fine);
        hash = mix(hash, coarse, tables.rows[row].coarse_words * sizeof *coarse);
        hash = mix(hash, fine, tables.rows[row].fine_blocks * sizeof *fine);
        free(coarse), free(fine);
    }
    tables.backend->find_keys(&tables, tables.sequences, worker->keys, 10000);
    hash = mix(hash, worker->keys, 10000 * sizeof *worker->keys);
    printf("%s %zu %llu %llx\n", name, worker->finalist_count, (unsigned long long)worker->probes,
           (unsigned long long)(hash + worker->checks));
    join_worker_free(worker);
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    folder = arguments[1];
#define BALL(array, chunk) read_chunk("htm-r9", array, chunk)
    JoinTables tables = {NULL,
                         read_lookups(),
                         BALL("rows", "0/0"),
                         BALL("coarse", "0"),
                         BALL("fine", "0"),
                         7,
                         (const PatternList(*)[CORNER_CLASSES])BALL("lists", "0/0"),
                         BALL("digits", "0"),
                         BALL("first_sequences", "0/0"),
                         BALL("sequences", "0/0"),
                         BALL("unfoldings", "0/0"),
                         BALL("sixths", "0"),
                         (const uint8_t(*)[SIXTHS][CUBE_BYTES])BALL("samples", "0/0")};
    const char *names[] = {"portable", "neon", "avx2", "avx512"};
    for (unsigned i = 0; i < 4; i++) report(names[i], tables);
    return 0;
}
