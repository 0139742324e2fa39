/* The breadth-first search's loops, for Python. */
#include "../shared/binding.h"
#include "frontier.h"

#include <stdlib.h>

enum { MAX_SOURCES = 24 }; /* two buffers each */

/* Reads a list of (gaps, map) pairs. Returns their number, or -1 with an exception set. */
static int borrow_sources(Views *views, PyObject *list, unsigned minor_bits, Source *sources) {
    Py_ssize_t count = PyErr_Occurred() ? -1 : PyList_Size(list);
    if (count < 0 || !require(count <= MAX_SOURCES && minor_bits <= FLIP_BITS, "too many sources or bits")) return -1;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *gaps, *map;
        size_t gaps_size = ANY_SIZE, map_size = ANY_SIZE, minors = (size_t)1 << minor_bits;
        if (!PyArg_ParseTuple(PyList_GetItem(list, i), "OO:source", &gaps, &map)) return -1;
        sources[i].gaps = borrow(views, gaps, "a list", &gaps_size, 2, PyBUF_SIMPLE);
        sources[i].map = borrow(views, map, "a map", &map_size, 4, PyBUF_SIMPLE);
        if (PyErr_Occurred() || !require(map_size / 4 > minors, "a map is too short")) return -1;
        sources[i].length = gaps_size / 2;
        sources[i].majors = (uint32_t)(map_size / 4 - minors);
        sources[i].minor_bits = minor_bits;
    }
    return (int)count;
}

static PyObject *spread(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *added, *removed, *result = NULL;
    unsigned minor_bits, limit;
    if (!PyArg_ParseTuple(args, "OOII", &added, &removed, &minor_bits, &limit)) return NULL;
    Views views = {.count = 0};
    Source sources[2 * MAX_SOURCES];
    int adds = borrow_sources(&views, added, minor_bits, sources);
    int removals = adds < 0 ? -1 : borrow_sources(&views, removed, minor_bits, sources + adds);
    if (removals >= 0) {
        List list;
        Verdict verdict;
        Py_BEGIN_ALLOW_THREADS
        verdict = spread_keys(sources, (size_t)adds, (size_t)(adds + removals), limit, &list);
        Py_END_ALLOW_THREADS
        if (verdict == NO_MEMORY) PyErr_NoMemory();
        else if (require(verdict == SOUND, "a key is out of range"))
            result = Py_BuildValue("y#n", (const char *)list.gaps, (Py_ssize_t)list.length * 2, (Py_ssize_t)list.keys);
        free(list.gaps);
    }
    release(&views);
    return result;
}

static PyObject *paint(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object, *list;
    unsigned minor_bits;
    uint8_t value;
    if (!PyArg_ParseTuple(args, "OOIb", &object, &list, &minor_bits, &value)) return NULL;
    Views views = {.count = 0};
    Source sources[MAX_SOURCES];
    size_t size = ANY_SIZE;
    uint8_t *entries = borrow(&views, object, "entries", &size, 1, PyBUF_WRITABLE);
    int count = borrow_sources(&views, list, minor_bits, sources);
    bool sound = true;
    Py_BEGIN_ALLOW_THREADS
    for (int i = 0; i < count; i++) sound &= paint_keys(entries, size, sources[i], value) == SOUND;
    Py_END_ALLOW_THREADS
    release(&views);
    return count >= 0 && require(sound, "a key is out of range") ? Py_NewRef(Py_None) : NULL;
}

static PyObject *pack(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *source, *target, *tally;
    unsigned bits;
    if (!PyArg_ParseTuple(args, "OOIO", &source, &target, &bits, &tally)) return NULL;
    if (!require(bits == 2 || bits == 4, "entries have 2 or 4 bits")) return NULL;
    Views views = {.count = 0};
    size_t bytes = ANY_SIZE, counts_size = 256 * sizeof(uint64_t);
    uint8_t *packed = borrow(&views, target, "packed", &bytes, 1, PyBUF_WRITABLE);
    const uint8_t *entries = borrow_exactly(&views, source, "entries", bytes * (8 / bits), 1);
    uint64_t *counts = borrow(&views, tally, "byte_counts", &counts_size, 8, PyBUF_WRITABLE);
    if (counts) {
        Py_BEGIN_ALLOW_THREADS
        pack_entries(entries, packed, bytes, bits, counts);
        Py_END_ALLOW_THREADS
    }
    release(&views);
    return counts ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef FRONTIER_FUNCTIONS[] = {
    {"spread", spread, METH_VARARGS, NULL},
    {"paint", paint, METH_VARARGS, NULL},
    {"pack", pack, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
