/* Reading the pattern table: first find an entry and ask memory for it, and only later look at it. */
#pragma once

#include "../shared/indexes.h"

typedef struct {
    const uint8_t *address;
    uint8_t shift;
} Probe;

/* `lookups` and `kept_flips` may be the caller's copies, which no store can be thought to change. */
INLINE Probe locate(const OptimalTables *tables, const Lookups *lookups, unsigned kept_flips, Cube cube, Fold fold) {
    uint32_t column = pattern_column(lookups, kept_flips, cube, fold);
    return (Probe){tables->rows[fold.row] + column / 4, (uint8_t)(column % 4 * 2)};
}

INLINE Probe send_probe(const OptimalTables *tables, const uint8_t *slots) {
    Cube cube = load(slots);
    Probe probe = locate(tables, &tables->lookups, tables->kept_flips, cube, *corner_fold(&tables->lookups, cube));
    prefetch(probe.address);
    return probe;
}

INLINE unsigned probed_bound(unsigned base, Probe probe) {
    unsigned code = *probe.address >> probe.shift & 3;
    return (base + code) & (0u - (code != 0)); /* without a branch */
}
