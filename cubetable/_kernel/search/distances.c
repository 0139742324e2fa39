#include "distances.h"

/* The distance, GAVE_UP or PAST_MAX_DEPTH; or -1 if memory ran out. */
static int deepen(const Backend *backend, Search *search, Worker *worker, unsigned bound, Limits limits) {
    const double start = now();
    for (unsigned length = bound; length <= limits.max_depth; length += search->tables->half_cost) {
        if (length > MAX_LENGTH) return GAVE_UP;
        worker_clear(worker);
        if (!search_begin(search, length)) return -1;
        Outcome outcome = backend->run_search(search, worker, limits.seconds_each - (now() - start));
        if (outcome == OUT_OF_MEMORY) return -1;
        if (worker->found_count) return (int)length;
        if (outcome == PAUSED) return GAVE_UP;
    }
    return PAST_MAX_DEPTH;
}

ptrdiff_t find_distances(const Backend *backend, const OptimalTables *tables, const uint8_t *cubes, uint8_t *distances,
                         size_t count, Limits limits) {
    const double start = now();
    Worker *worker = worker_new(&tables->lookups);
    if (!worker) return -1;
    size_t done = 0;
    int distance = 0;
    while (done < count && distance >= 0 && (done == 0 || !elapsed(start, limits.seconds))) {
        Search search = {.tables = tables, .faces = ALL_FACES};
        memcpy(search.cube, cubes + done * CUBE_BYTES, CUBE_BYTES);
        search.group = backend->group_of(&tables->lookups, search.cube, ALL_FACES);
        uint8_t bound;
        backend->find_bounds(tables, search.cube, &bound, 1);
        distance = deepen(backend, &search, worker, bound, limits);
        distances[done++] = (uint8_t)distance;
        search_free(&search);
    }
    worker_free(worker);
    return distance < 0 ? -1 : (ptrdiff_t)done;
}
