/* The join, for Python. */
#include "../shared/native.h"

static const char TABLES[] = "cubetable.JoinTables", SWEEP[] = "cubetable.Sweep";

typedef struct {
    PyObject *owner; /* of the tables */
    Sweep sweep;
    View *views;
    unsigned threads;
    JoinWorker *workers[];
} HeldSweep;

static const JoinBackend *join_backend_named(const char *name) {
    return require(join_backend(name) != NULL, "this CPU has no such backend") ? join_backend(name) : NULL;
}

/* A buffer of whole items, whose number is written to `count`. */
static void *borrow_items(Views *views, PyObject *object, const char *name, size_t unit, size_t *count, int flags) {
    size_t size = ANY_SIZE;
    void *items = borrow(views, object, name, &size, unit < 8 ? unit : 8, flags);
    *count = items ? size / unit : 0;
    return items;
}

/* That every row and list lies within its arrays. What they hold is vouched for by the table's hashes. */
static bool lie_within(const JoinTables *t, size_t words, size_t blocks, size_t digits, size_t firsts,
                       size_t sequences) {
    bool fit = firsts > 0 && t->first_sequences[firsts - 1] <= sequences && digits >= PLANES * (firsts - 1) + KEY_RUN;
    for (const BallRow *row = t->rows; fit && words && row < t->rows + CORNER_CLASSES; row++)
        fit = row->coarse_words && row->coarse_start + (size_t)row->coarse_words <= words && row->fine_blocks &&
              row->fine_start + (size_t)row->fine_blocks <= blocks;
    for (unsigned length = 0; fit && length <= t->longest_source; length++) {
        const PatternList *final = t->lists[length] + CORNER_CLASSES - 1;
        fit = final->first + (size_t) final->starts[ENDINGS] < firsts;
    }
    return require(fit, "the rows or lists run past their arrays");
}

static PyObject *join_tables(PyObject *Py_UNUSED(module), PyObject *args) {
    HeldTables *held;
    PyObject *capsule = new_tables(TABLES, &held);
    if (!capsule) return NULL;
    JoinTables *t = &held->join;
    Views *views = &held->views;
    PyObject *lookups, *rows, *coarse, *fine, *lists, *digits, *firsts, *sequences, *unfoldings, *sixths, *samples;
    const char *name;
    size_t words, blocks, lengths, digit_count, first_count, sequence_count;
    if (PyArg_ParseTuple(args, "sO(OOOOOOOOOO)", &name, &lookups, &rows, &coarse, &fine, &lists, &digits, &firsts,
                         &sequences, &unfoldings, &sixths, &samples) &&
        (t->backend = join_backend_named(name)) != NULL && borrow_lookups(views, lookups, &t->lookups)) {
        t->rows = borrow_exactly(views, rows, "rows", CORNER_CLASSES * sizeof(BallRow), 8);
        t->coarse = borrow_items(views, coarse, "coarse", sizeof(uint32_t), &words, PyBUF_SIMPLE);
        t->fine = borrow_items(views, fine, "fine", sizeof(FineBlock), &blocks, PyBUF_SIMPLE);
        t->lists = borrow_items(views, lists, "lists", sizeof *t->lists, &lengths, PyBUF_SIMPLE);
        t->digits = borrow_items(views, digits, "digits", 1, &digit_count, PyBUF_SIMPLE);
        t->first_sequences = borrow_items(views, firsts, "first_sequences", 4, &first_count, PyBUF_SIMPLE);
        t->sequences = borrow_items(views, sequences, "sequences", 8, &sequence_count, PyBUF_SIMPLE);
        t->unfoldings = borrow_exactly(views, unfoldings, "unfoldings", SYMMETRIES * sizeof(Unfolding), 1);
        t->sixths = borrow_exactly(views, sixths, "sixths", ORDERS, 1);
        t->samples = (const uint8_t(*)[SIXTHS][CUBE_BYTES])borrow_exactly(views, samples, "samples",
                                                                          SHAPES * SIXTHS * CUBE_BYTES, 1);
        t->longest_source = (unsigned)lengths - 1;
        if (t->samples && require(lengths - 1 <= LONGEST_SOURCE, "the number of sources is out of range") &&
            lie_within(t, words, blocks, digit_count, first_count, sequence_count) && !words)
            t->coarse = NULL;
    }
    if (PyErr_Occurred()) Py_CLEAR(capsule);
    return capsule;
}

static PyObject *sequence_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *lookups, *sixths, *source, *target;
    const char *name;
    if (!PyArg_ParseTuple(args, "sOOOO", &name, &lookups, &sixths, &source, &target)) return NULL;
    const JoinBackend *backend = join_backend_named(name);
    if (!backend) return NULL;
    Views views = {.count = 0};
    JoinTables tables = {.coarse = NULL};
    size_t count;
    borrow_lookups(&views, lookups, &tables.lookups);
    tables.sixths = borrow_exactly(&views, sixths, "sixths", ORDERS, 1);
    const uint64_t *sequences = borrow_items(&views, source, "sequences", 8, &count, PyBUF_SIMPLE);
    size_t size = count * sizeof(uint32_t);
    uint32_t *keys = borrow(&views, target, "keys", &size, 4, PyBUF_WRITABLE);
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        backend->find_keys(&tables, sequences, keys, count);
        Py_END_ALLOW_THREADS
    }
    release(&views);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static void destroy_sweep(PyObject *capsule) {
    HeldSweep *held = PyCapsule_GetPointer(capsule, SWEEP);
    for (unsigned thread = 0; thread < held->threads; thread++) join_worker_free(held->workers[thread]);
    PyMem_Free(held->sweep.starts);
    PyMem_Free(held->views);
    Py_XDECREF(held->owner);
    PyMem_Free(held);
}

static bool read_start(PyObject *object, const JoinTables *tables, JoinStart *start) {
    PyObject *cube;
    const uint8_t *prefix;
    Py_ssize_t length;
    if (!require(PyTuple_Check(object), "a start is a tuple") ||
        !PyArg_ParseTuple(object, "Oy#I", &cube, &prefix, &length, &start->source) || !copy_cube(cube, start->original))
        return false;
    bool fits = length <= LONGEST_PREFIX && start->source <= tables->longest_source;
    for (Py_ssize_t i = 0; fits && i < length; i++) fits = (start->prefix[i] = prefix[i]) < MOVES;
    start->prefix_length = (unsigned)length;
    return require(fits, "a prefix or a source is out of range");
}

static PyObject *sweep_new(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *owner, *starts;
    unsigned threads;
    if (!PyArg_ParseTuple(args, "OO!I", &owner, &PyList_Type, &starts, &threads)) return NULL;
    const HeldTables *tables = PyCapsule_GetPointer(owner, TABLES);
    const size_t count = (size_t)PyList_Size(starts);
    if (!tables || !require(count - 1 < UINT16_MAX && threads <= 1 << 16, "starts or threads is out of range") ||
        !require(!threads || tables->join.coarse, "these tables have no ball"))
        return NULL;
    void *memory;
    PyObject *capsule = new_capsule(sizeof(HeldSweep) + threads * sizeof(JoinWorker *), SWEEP, destroy_sweep, &memory);
    if (!capsule) return NULL;
    HeldSweep *held = memory;
    held->owner = Py_NewRef(owner);
    held->threads = threads;
    const unsigned views = threads ? SYMMETRIES : 1;
    held->sweep = (Sweep){.tables = &tables->join, .starts = PyMem_Calloc(count, sizeof(JoinStart))};
    held->views = PyMem_Calloc(count * views, sizeof(View));
    if (!held->sweep.starts || !held->views) PyErr_NoMemory();
    for (size_t i = 0; i < count && !PyErr_Occurred(); i++) {
        JoinStart *start = held->sweep.starts + i;
        if (!read_start(PyList_GetItem(starts, (Py_ssize_t)i), &tables->join, start)) break;
        start->views = held->views + i * views;
        held->sweep.tables->backend->prepare_start(&tables->join, start, views);
        held->sweep.patterns += start->patterns;
        held->sweep.start_count++;
    }
    if (PyErr_Occurred()) Py_CLEAR(capsule);
    return capsule;
}

static PyObject *sweep_run(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    unsigned wanted, thread;
    double seconds;
    if (!PyArg_ParseTuple(args, "OIId", &capsule, &wanted, &thread, &seconds)) return NULL;
    HeldSweep *held = PyCapsule_GetPointer(capsule, SWEEP);
    if (!held || !require(thread < held->threads, "no such thread")) return NULL;
    if (!held->workers[thread] && (held->workers[thread] = join_worker_new()) == NULL) return PyErr_NoMemory();
    JoinWorker *worker = held->workers[thread];
    if (!require(!worker->busy, "the sweep is running")) return NULL;
    bool finished;
    worker->busy = true;
    worker->wanted = wanted;
    worker->probes = worker->checks = worker->finalist_count = 0;
    Py_BEGIN_ALLOW_THREADS
    finished = held->sweep.tables->backend->run_sweep(&held->sweep, worker, seconds);
    Py_END_ALLOW_THREADS
    worker->busy = false;
    if (worker->out_of_memory) return PyErr_NoMemory();
    const Py_ssize_t count = (Py_ssize_t)worker->finalist_count;
    double taken = (double)shared_read(&held->sweep.next_row) / CORNER_CLASSES;
    return Py_BuildValue("NNNdKK", PyBytes_FromStringAndSize((const char *)worker->finalists, count * CUBE_BYTES),
                         PyBytes_FromStringAndSize((const char *)worker->paths, count * (Py_ssize_t)sizeof(JoinPath)),
                         PyBool_FromLong(finished), taken < 1 ? taken : 1.0, (unsigned long long)worker->probes,
                         (unsigned long long)worker->checks);
}

static PyObject *fill_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule, *target, *coarse_target = NULL, *fine_target = NULL;
    unsigned first;
    if (!PyArg_ParseTuple(args, "OIO|(OO)", &capsule, &first, &target, &coarse_target, &fine_target)) return NULL;
    const HeldSweep *held = PyCapsule_GetPointer(capsule, SWEEP);
    if (!held) return NULL;
    Views views = {.count = 0};
    size_t count, words = 0, blocks = 0;
    uint64_t *counts = borrow_items(&views, target, "counts", 8, &count, PyBUF_WRITABLE);
    uint32_t *coarse = NULL;
    FineBlock *fine = NULL;
    const BallRow *rows = held->sweep.tables->rows;
    if (counts && require(first + count <= CORNER_CLASSES, "the rows are out of range") && coarse_target) {
        bool empty = false;
        for (const BallRow *row = rows + first; row < rows + first + count; row++)
            words += row->coarse_words, blocks += row->fine_blocks, empty |= !row->coarse_words || !row->fine_blocks;
        words *= sizeof *coarse, blocks *= sizeof *fine;
        require(!empty, "a row has no room");
        coarse = borrow(&views, coarse_target, "coarse", &words, 4, PyBUF_WRITABLE);
        fine = borrow(&views, fine_target, "fine", &blocks, 4, PyBUF_WRITABLE);
    }
    JoinWorker *worker = PyErr_Occurred() ? NULL : join_worker_new();
    if (worker) {
        Py_BEGIN_ALLOW_THREADS
        for (size_t i = 0; i < count; i++) {
            const BallRow *row = rows + first + i;
            if (coarse) memset(coarse, 0, row->coarse_words * sizeof *coarse);
            if (coarse) memset(fine, 0, row->fine_blocks * sizeof *fine);
            counts[i] =
                held->sweep.tables->backend->fill_row(&held->sweep, (unsigned)(first + i), worker->keys, coarse, fine);
            if (coarse) coarse += row->coarse_words, fine += row->fine_blocks;
        }
        Py_END_ALLOW_THREADS
    }
    join_worker_free(worker);
    release(&views);
    return PyErr_Occurred() ? NULL : worker ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

PyMethodDef JOIN_FUNCTIONS[] = {
    {"join_tables", join_tables, METH_VARARGS, NULL}, {"sequence_keys", sequence_keys, METH_VARARGS, NULL},
    {"sweep_new", sweep_new, METH_VARARGS, NULL},     {"sweep_run", sweep_run, METH_VARARGS, NULL},
    {"fill_rows", fill_rows, METH_VARARGS, NULL},     {NULL, NULL, 0, NULL},
};
