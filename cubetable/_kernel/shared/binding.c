/* The checks on everything that Python hands to a module. */
#include "binding.h"

bool require(bool condition, const char *message) {
    if (!condition) PyErr_SetString(PyExc_ValueError, message);
    return condition;
}

void *borrow(Views *views, PyObject *object, const char *name, size_t *size, size_t unit, int flags) {
    if (PyErr_Occurred() || !require(views->count < MAX_VIEWS, "too many buffers")) return NULL;
    Py_buffer *view = views->views + views->count;
    if (PyObject_GetBuffer(object, view, flags) < 0) return NULL;
    views->count++;
    size_t length = (size_t)view->len;
    if (*size != ANY_SIZE && length != *size)
        return PyErr_Format(PyExc_ValueError, "%s has %zu bytes, not %zu", name, length, *size);
    if (length % unit || (length && unit <= 8 && (uintptr_t)view->buf % unit))
        return PyErr_Format(PyExc_ValueError, "%s is not made of whole, aligned items of %zu bytes", name, unit);
    *size = length;
    return view->buf;
}

const void *borrow_exactly(Views *views, PyObject *object, const char *name, size_t size, size_t unit) {
    return borrow(views, object, name, &size, unit, PyBUF_SIMPLE);
}

void release(Views *views) {
    while (views->count) PyBuffer_Release(views->views + --views->count);
}

bool borrow_lookups(Views *views, PyObject *arrays, Lookups *lookups) {
    PyObject *moves, *symmetries, *corners, *twists, *orders, *ranks;
    if (!PyArg_ParseTuple(arrays, "OOOOOO:lookups", &moves, &symmetries, &corners, &twists, &orders, &ranks))
        return false;
    lookups->moves = (const uint8_t(*)[CUBE_BYTES])borrow_exactly(views, moves, "moves", MOVES * CUBE_BYTES, 1);
    lookups->symmetries = borrow_exactly(views, symmetries, "symmetries", SYMMETRIES * sizeof(Symmetry), 1);
    lookups->corner_folds = borrow_exactly(views, corners, "corner_folds", TETRADS * TWISTS * sizeof(Fold), 2);
    lookups->twist_folds = borrow_exactly(views, twists, "twist_folds", TWISTS * sizeof(Fold), 2);
    lookups->order_folds = borrow_exactly(views, orders, "order_folds", ORDERS * sizeof(Fold), 2);
    lookups->ranks = borrow_exactly(views, ranks, "ranks", sizeof(Ranks), 2);
    return !PyErr_Occurred();
}

const uint8_t *borrow_cubes(Views *views, PyObject *object, size_t *size) {
    const uint8_t *cubes = borrow(views, object, "cubes", size, CUBE_BYTES, PyBUF_SIMPLE);
    if (PyErr_Occurred()) return NULL;
    size_t at = 0;
    PyThreadState *thread = *size > 100 * CUBE_BYTES ? PyEval_SaveThread() : NULL;
    while (at < *size && is_legal(cubes + at)) at += CUBE_BYTES;
    if (thread) PyEval_RestoreThread(thread);
    return require(at == *size, "not a legal cube") ? cubes : NULL;
}

bool copy_cube(PyObject *object, uint8_t *cube) {
    Views views;
    views.count = 0;
    size_t size = CUBE_BYTES;
    const uint8_t *bytes = borrow_cubes(&views, object, &size);
    if (bytes) memcpy(cube, bytes, CUBE_BYTES);
    release(&views);
    return bytes != NULL;
}

PyObject *new_capsule(size_t size, const char *name, PyCapsule_Destructor destroy, void **memory) {
    *memory = PyMem_Calloc(1, size);
    if (!*memory) return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(*memory, name, destroy);
    if (!capsule) PyMem_Free(*memory);
    return capsule;
}
