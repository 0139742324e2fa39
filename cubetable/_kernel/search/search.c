/* The parts of a search that need no cube arithmetic: its tasks and its memory. */
#include "search.h"

#include <stdlib.h>

/* Memory that starts on a cache line. The byte before it says how far in that is. MSVC has no aligned_alloc. */
static void *allocate_lines(size_t size) {
    uint8_t *memory = malloc(size + 64);
    if (!memory) return NULL;
    uint8_t skipped = (uint8_t)(64 - (uintptr_t)memory % 64);
    memory[skipped - 1] = skipped;
    return memory + skipped;
}

static void free_lines(void *lines) {
    if (lines) free((uint8_t *)lines - ((uint8_t *)lines)[-1]);
}

Worker *worker_new(const Lookups *lookups) {
    Worker *worker = allocate_lines(sizeof *worker);
    if (!worker) return NULL;
    memcpy(worker->pipeline.move_cubes, lookups->moves, sizeof worker->pipeline.move_cubes);
    worker->stack = NULL;
    worker->capacity = 0;
    worker->probes = 0;
    worker->busy = false;
    worker_clear(worker);
    return worker;
}

void worker_free(Worker *worker) {
    if (worker) free_lines(worker->stack);
    free_lines(worker);
}

void worker_clear(Worker *worker) {
    worker->height = 0;
    worker->pipeline.newer = worker->pipeline.moves = worker->pipeline.count = 0;
    worker->near_count = worker->found_count = 0;
    worker->counted_task = 0;
    worker->counted_nodes = 0;
}

bool worker_reserve(Worker *worker, size_t nodes) {
    if (worker->height + nodes <= worker->capacity) return true;
    size_t capacity = 2 * worker->height + nodes;
    Node *stack = allocate_lines(capacity * sizeof *stack);
    if (!stack) return false;
    if (worker->height) memcpy(stack, worker->stack, worker->height * sizeof *stack);
    free_lines(worker->stack);
    worker->stack = stack;
    worker->capacity = capacity;
    return true;
}

static int busiest_first(const void *first, const void *second) {
    const Task *a = first, *b = second;
    if (a->nodes != b->nodes) return a->nodes > b->nodes ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Replaces each task with one for each move that may follow, in the same order. */
static bool lengthen_tasks(Search *search) {
    Task *longer = malloc((search->task_count * MOVES + 1) * sizeof *longer);
    if (!longer) return false;
    size_t count = 0;
    for (const Task *task = search->tasks; task < search->tasks + search->task_count; task++) {
        unsigned faces = search->faces;
        if (search->prefix) faces &= faces_after(task->moves[search->prefix - 1] / 3u);
        for (unsigned move = 0; move < MOVES; move++) {
            Task next = *task;
            next.moves[search->prefix] = (uint8_t)move;
            if (faces >> move / 3 & 1 && is_least_move(&search->tables->lookups, move, &next.group))
                longer[count++] = next;
        }
    }
    free(search->tasks);
    search->tasks = longer;
    search->task_count = count;
    search->prefix++;
    return true;
}

/* A task's moves are tried without probes, so they reach only as far as no bound could have cut them. Only they use
 * the cube's symmetry, which is worth two more. A solution must have at least that many moves, all half turns too. */
static unsigned prefix_for(const Search *search, unsigned length) {
    unsigned uncut = search->tables->base + (search->group == 1 ? 3 : 1);
    unsigned prefix = length > uncut ? length - uncut : 0;
    if (prefix > length / 2) prefix = length / 2;
    return prefix < MAX_PREFIX ? prefix : MAX_PREFIX;
}

bool search_begin(Search *search, unsigned length) {
    unsigned prefix = prefix_for(search, length);
    if (!search->tasks || prefix < search->prefix) {
        search_free(search);
        search->tasks = calloc(1, sizeof *search->tasks);
        if (!search->tasks) return false;
        search->tasks->group = search->group;
        search->task_count = 1;
    }
    /* The tasks that had the most nodes last time are the likeliest to hold a solution. */
    qsort(search->tasks, search->task_count, sizeof *search->tasks, busiest_first);
    while (search->prefix < prefix)
        if (!lengthen_tasks(search)) return false;
    for (size_t place = 0; place < search->task_count; place++) {
        search->tasks[place].nodes = 0;
        search->tasks[place].place = (uint32_t)place;
    }
    search->length = length;
    search->next_task = 0;
    return true;
}

void search_free(Search *search) {
    free(search->tasks);
    search->tasks = NULL;
    search->task_count = search->prefix = 0;
}
