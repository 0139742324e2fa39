/* The memory of a thread in a sweep. */
#include "join.h"

#include <stdlib.h>

JoinWorker *join_worker_new(void) { return calloc(1, sizeof(JoinWorker)); }

void join_worker_free(JoinWorker *worker) {
    if (!worker) return;
    free(worker->finalists);
    free(worker->paths);
    free(worker);
}

void add_finalist(JoinWorker *worker, const uint8_t *cube, const JoinPath *path) {
    if (worker->finalist_count == worker->finalist_capacity) {
        size_t capacity = 2 * worker->finalist_capacity + FINALIST_BATCH;
        void *cubes = realloc(worker->finalists, capacity * CUBE_BYTES);
        if (cubes) worker->finalists = cubes;
        void *paths = realloc(worker->paths, capacity * sizeof *path);
        if (paths) worker->paths = paths;
        worker->out_of_memory |= !cubes || !paths;
        if (worker->out_of_memory) return;
        worker->finalist_capacity = capacity;
    }
    memcpy(worker->finalists[worker->finalist_count], cube, CUBE_BYTES);
    worker->paths[worker->finalist_count++] = *path;
}
