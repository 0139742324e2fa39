/* The robots' search and its tables, for Python. */
#include "../shared/native.h"

static const char TABLES[] = "cubetable.RobotTables", SEARCH[] = "cubetable.RobotSearch";

typedef struct {
    PyObject *owner; /* of the tables. */
    const Backend *backend;
    RobotSearch search;
    unsigned threads;
    Searcher *searchers[]; /* each made when its thread first runs */
} HeldRobot;

static void destroy_robot(PyObject *capsule) {
    HeldRobot *held = PyCapsule_GetPointer(capsule, SEARCH);
    for (unsigned thread = 0; thread < held->threads; thread++) PyMem_Free(held->searchers[thread]);
    Py_XDECREF(held->owner);
    PyMem_Free(held);
}

static bool borrow_sequences(Views *views, PyObject *buckets, PyObject *entries, int flags, Sequences *table) {
    size_t bucket_bytes = ANY_SIZE, entry_bytes = ANY_SIZE;
    table->buckets = borrow(views, buckets, "buckets", &bucket_bytes, sizeof(Bucket), flags);
    table->entries = borrow(views, entries, "entries", &entry_bytes, sizeof(uint64_t), flags);
    if (PyErr_Occurred()) return false;
    size_t count = bucket_bytes / sizeof(Bucket) - 1;
    table->entry_count = entry_bytes / sizeof(uint64_t);
    table->bucket_bits = count ? lowest_bit(count) : 0;
    return require(table->bucket_bits - 1 < 24 && count == (size_t)1 << table->bucket_bits, "a wrong count of buckets");
}

/* Holds the tables that the arguments of `robot_tables` describe. */
static PyObject *hold_tables(PyObject *args, int flags, HeldTables **made) {
    PyObject *capsule = new_tables(TABLES, made), *lookups, *turns, *arrays[5];
    if (!capsule) return NULL;
    HeldTables *held = *made;
    RobotTables *t = &held->robot;
    const char *name;
    size_t reach = ANY_SIZE;
    if (PyArg_ParseTuple(args, "sOOOOOOO", &name, &lookups, &turns, arrays, arrays + 1, arrays + 2, arrays + 3,
                         arrays + 4) &&
        (held->backend = backend_named(name)) != NULL && borrow_lookups(&held->views, lookups, &t->lookups) &&
        (t->turns = borrow_exactly(&held->views, turns, "turns", sizeof(TurnSet), 8)) != NULL &&
        require(t->turns->count - 1 < TURNS, "a wrong count of turns") &&
        borrow_sequences(&held->views, arrays[0], arrays[1], flags, &t->endings) &&
        borrow_sequences(&held->views, arrays[2], arrays[3], flags, &t->finishes))
        t->reach = borrow(&held->views, arrays[4], "reach", &reach, 1, flags);
    t->reach_bits = 8 * reach;
    if (PyErr_Occurred()) Py_CLEAR(capsule);
    return capsule;
}

static PyObject *robot_tables(PyObject *Py_UNUSED(module), PyObject *args) {
    HeldTables *held;
    return hold_tables(args, PyBUF_SIMPLE, &held);
}

static PyObject *fill_robot(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *tables, *capsule;
    unsigned list, last, length;
    HeldTables *held;
    if (!PyArg_ParseTuple(args, "O!III", &PyTuple_Type, &tables, &list, &last, &length) ||
        !require(list <= REACH_BITS && last < TURNS && length <= MAX_STORED,
                 "the list, turn or length is out of range") ||
        !(capsule = hold_tables(tables, PyBUF_WRITABLE, &held)))
        return NULL;
    Py_BEGIN_ALLOW_THREADS
    held->backend->fill_sequences(&held->robot, (RobotList)list, last, length);
    Py_END_ALLOW_THREADS
    Py_DECREF(capsule);
    Py_RETURN_NONE;
}

static PyObject *robot_new(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *owner, *object;
    const uint8_t *symmetries;
    Py_ssize_t count;
    unsigned short threads;
    uint8_t cube[CUBE_BYTES];
    if (!PyArg_ParseTuple(args, "OOy#H", &owner, &object, &symmetries, &count, &threads)) return NULL;
    const HeldTables *tables = PyCapsule_GetPointer(owner, TABLES);
    bool known = count > 0 && 2 * count <= MAX_ROBOT_VIEWS;
    for (Py_ssize_t i = 0; i < count; i++) known &= symmetries[i] < SYMMETRIES;
    if (!tables || !copy_cube(object, cube) || !require(known, "the views are out of range")) return NULL;
    void *memory;
    PyObject *capsule = new_capsule(sizeof(HeldRobot) + threads * sizeof(Searcher *), SEARCH, destroy_robot, &memory);
    if (!capsule) return NULL;
    HeldRobot *held = memory;
    held->owner = Py_NewRef(owner);
    held->backend = tables->backend;
    held->search.tables = &tables->robot;
    held->threads = threads;
    held->backend->begin_robot(&held->search, cube, symmetries, (unsigned)count);
    return capsule;
}

static PyObject *robot_run(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    RobotRun run;
    unsigned thread;
    int wants_many;
    double seconds;
    if (!PyArg_ParseTuple(args, "OIIpd", &capsule, &thread, &run.below, &wants_many, &seconds)) return NULL;
    HeldRobot *held = PyCapsule_GetPointer(capsule, SEARCH);
    if (!held || !require(thread < held->threads, "there is no such thread")) return NULL;
    if (!held->searchers[thread] && !(held->searchers[thread] = PyMem_Calloc(1, sizeof(Searcher))))
        return PyErr_NoMemory();
    run.wants_many = wants_many;
    Py_BEGIN_ALLOW_THREADS
    held->backend->run_robot(&held->search, held->searchers[thread], &run, seconds);
    Py_END_ALLOW_THREADS
    PyObject *found = PyList_New(run.count);
    for (unsigned i = 0; found && i < run.count; i++) {
        const RobotSolution *each = run.found + i;
        PyObject *row = Py_BuildValue("BBy#", each->cost, each->view, each->turns, (Py_ssize_t)each->count);
        if (!row || PyList_SetItem(found, i, row) < 0) Py_CLEAR(found);
    }
    return Py_BuildValue("NI", found, held->searchers[thread]->covered);
}

PyMethodDef ROBOT_FUNCTIONS[] = {
    {"fill_robot", fill_robot, METH_VARARGS, NULL},
    {"robot_tables", robot_tables, METH_VARARGS, NULL},
    {"robot_new", robot_new, METH_VARARGS, NULL},
    {"robot_run", robot_run, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
