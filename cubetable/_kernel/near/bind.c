/* The walk that fills the near tables, for Python. */
#include "../shared/native.h"

static PyObject *walk_ball(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *lookups, *own, *outer, *inner;
    const char *name, *prefix;
    Py_ssize_t prefix_length;
    Ball ball;
    if (!PyArg_ParseTuple(args, "sOOIIOOy#", &name, &lookups, &own, &ball.half_cost, &ball.radius, &outer, &inner,
                          &prefix, &prefix_length))
        return NULL;
    const Backend *backend = backend_named(name);
    if (!backend || !require(ball.half_cost - 1 < 2 && ball.radius - 2 < 14, "half_cost or radius is out of range"))
        return NULL;
    Views views = {.count = 0};
    size_t ball_size = (size_t)1 << (BALL_BITS - 2), core_size = (size_t)1 << (CORE_BITS - 1);
    borrow_lookups(&views, lookups, &ball.lookups);
    ball.own_symmetries = borrow_exactly(&views, own, "own_symmetries", CORNER_CLASSES * sizeof(uint64_t), 8);
    ball.ball = borrow(&views, outer, "ball", &ball_size, 8, PyBUF_WRITABLE);
    ball.core = borrow(&views, inner, "core", &core_size, 8, PyBUF_WRITABLE);
    if (ball.core) {
        Py_BEGIN_ALLOW_THREADS
        backend->fill_ball(&ball, (const uint8_t *)prefix, (unsigned)prefix_length);
        Py_END_ALLOW_THREADS
    }
    release(&views);
    return ball.core ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef NEAR_FUNCTIONS[] = {{"walk_ball", walk_ball, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
