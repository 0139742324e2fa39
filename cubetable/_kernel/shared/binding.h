/* What any file that faces Python needs. A module that includes this links binding.c and legality.c. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "legality.h"

enum { MAX_VIEWS = 64 };

/* Buffers borrowed from Python, to be released together. */
typedef struct {
    Py_buffer views[MAX_VIEWS];
    int count;
} Views;

/* The buffer's bytes, or NULL with an exception set. `*size` is its exact size, or if that is ANY_SIZE receives it.
 * The size and the address must be multiples of `unit` (the address: of at most 8). */
#define ANY_SIZE SIZE_MAX
void *borrow(Views *views, PyObject *object, const char *name, size_t *size, size_t unit, int flags);

/* A read-only buffer of exactly this size. Does nothing if an exception is already set, so calls can be chained. */
const void *borrow_exactly(Views *views, PyObject *object, const char *name, size_t size, size_t unit);

void release(Views *views);
bool borrow_lookups(Views *views, PyObject *arrays, Lookups *lookups);

/* Sets a ValueError unless the condition holds. */
bool require(bool condition, const char *message);

/* The packed cubes in a buffer, all legal, or NULL with an exception set. */
const uint8_t *borrow_cubes(Views *views, PyObject *object, size_t *size);
bool copy_cube(PyObject *object, uint8_t *cube);

/* Zeroed memory that a capsule owns, or NULL with an exception set. */
PyObject *new_capsule(size_t size, const char *name, PyCapsule_Destructor destroy, void **memory);
