/* The two-phase search, for Python. */
#include "../shared/native.h"

static const char TABLES[] = "cubetable.PhaseTables", SEARCH[] = "cubetable.TwoPhase";

typedef struct {
    PyObject *owner; /* of the tables */
    const Backend *backend;
    TwoPhase search;
} HeldSearch;

static void destroy_search(PyObject *capsule) {
    HeldSearch *held = PyCapsule_GetPointer(capsule, SEARCH);
    Py_XDECREF(held->owner);
    PyMem_Free(held);
}

static PyObject *phase_tables(PyObject *Py_UNUSED(module), PyObject *args) {
    HeldTables *held;
    PyObject *capsule = new_tables(TABLES, &held);
    if (!capsule) return NULL;
    PhaseTables *t = &held->phases;
    PyObject *lookups, *first, *second, *middle;
    const char *name;
    if (PyArg_ParseTuple(args, "sOIOOO", &name, &lookups, &t->half_cost, &first, &second, &middle) &&
        (held->backend = backend_named(name)) != NULL && require(t->half_cost - 1 < 2, "half_cost is out of range") &&
        borrow_lookups(&held->views, lookups, &t->lookups)) {
        t->first = borrow_exactly(&held->views, first, "first", (TWIST_CLASSES * MIDDLES << FLIP_BITS) / 2, 1);
        t->second = borrow_exactly(&held->views, second, "second", ORDER_CLASSES * ORDERS / 2, 1);
        t->middle = borrow_exactly(&held->views, middle, "middle", ORDER_CLASSES * MIDDLE_ORDERS / 2, 1);
    }
    if (!t->middle) Py_CLEAR(capsule);
    return capsule;
}

static PyObject *twophase_new(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *owner, *object;
    uint8_t cube[CUBE_BYTES];
    if (!PyArg_ParseTuple(args, "OO", &owner, &object)) return NULL;
    const HeldTables *tables = PyCapsule_GetPointer(owner, TABLES);
    if (!tables || !copy_cube(object, cube)) return NULL;
    void *memory;
    PyObject *capsule = new_capsule(sizeof(HeldSearch), SEARCH, destroy_search, &memory);
    if (!capsule) return NULL;
    HeldSearch *held = memory;
    held->owner = Py_NewRef(owner);
    held->backend = tables->backend;
    held->search = (TwoPhase){.tables = &tables->phases, .parity = corner_parity(cube), .limit = MAX_PHASE_LENGTH};
    held->backend->begin_twophase(&held->search, cube);
    return Py_BuildValue("NI", capsule, held->search.bound);
}

static PyObject *twophase_run(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    unsigned wanted;
    int wants_many;
    double seconds;
    if (!PyArg_ParseTuple(args, "OIpd", &capsule, &wanted, &wants_many, &seconds)) return NULL;
    HeldSearch *held = PyCapsule_GetPointer(capsule, SEARCH);
    if (!held) return NULL;
    uint64_t limit;
    do limit = shared_read(&held->search.limit);
    while (wanted < limit && !shared_replace(&held->search.limit, limit, wanted));
    PhaseResult result = {.wants_many = wants_many};
    Py_BEGIN_ALLOW_THREADS
    held->backend->run_twophase(&held->search, &result, seconds);
    Py_END_ALLOW_THREADS
    PyObject *found = PyList_New(result.found);
    for (unsigned i = 0; found && i < result.found; i++) {
        PyObject *moves = PyBytes_FromStringAndSize((const char *)result.moves[i], result.counts[i]);
        if (!moves || PyList_SetItem(found, i, moves) < 0) Py_CLEAR(found);
    }
    return Py_BuildValue("NIN", found, result.level, PyBool_FromLong(result.exhausted));
}

static PyObject *scramble_moves(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *owner, *object;
    ScrambleMoves allowed;
    uint8_t cube[CUBE_BYTES], moves[MAX_PHASE_LENGTH];
    if (!PyArg_ParseTuple(args, "OOIII", &owner, &object, &allowed.any, &allowed.first, &allowed.last)) return NULL;
    const HeldTables *held = PyCapsule_GetPointer(owner, TABLES);
    if (!held || !copy_cube(object, cube) || !require(held->phases.half_cost == 1, "a scramble counts half turns"))
        return NULL;
    unsigned count;
    Py_BEGIN_ALLOW_THREADS
    count = held->backend->find_scramble(&held->phases, cube, allowed, moves);
    Py_END_ALLOW_THREADS
    return PyBytes_FromStringAndSize((const char *)moves, count);
}

PyMethodDef TWOPHASE_FUNCTIONS[] = {
    {"phase_tables", phase_tables, METH_VARARGS, NULL},
    {"twophase_new", twophase_new, METH_VARARGS, NULL},
    {"twophase_run", twophase_run, METH_VARARGS, NULL},
    {"scramble_moves", scramble_moves, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
