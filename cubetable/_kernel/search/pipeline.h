/* Many probes of the pattern table at once: finding their entries, sending for them, and reading them. */
#pragma once

#include "probe.h"
#include "search.h"

INLINE unsigned field(Candidate candidate, unsigned at) {
    return (unsigned)(candidate >> at) & (at < LIMIT ? 0xFFFF : 0xFF);
}

INLINE Candidate with(unsigned at, size_t value) { return (Candidate)value << at; }

INLINE Candidate with_limit(unsigned base, unsigned bound) { return with(LIMIT, bound > base ? bound - base : 0); }

INLINE unsigned bound_at(const Pipeline *pipeline, unsigned base, size_t i) {
    return probed_bound(base, (Probe){pipeline->addresses[i], pipeline->shifts[i]});
}

/* Lists the candidates in the range whose entries let them live, and returns their number. */
INLINE unsigned read_entries(const Pipeline *pipeline, unsigned first, unsigned end, uint16_t *passed) {
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        unsigned limit = ((const uint8_t *)(pipeline->candidates + i))[LIMIT / 8];
        passed[count] = (uint16_t)i;
        count += ((unsigned)*pipeline->addresses[i] >> pipeline->shifts[i] & 3) <= limit;
    }
    return (unsigned)count;
}

typedef struct {
    uint8_t cubes[MAX_PROBES][CUBE_BYTES];
    const Fold *folds[MAX_PROBES];
} Products;

INLINE void make_product(const Lookups *lookups, const Pipeline *pipeline, Products *products, size_t i) {
    uint16_t offsets[2];
    memcpy(offsets, pipeline->candidates + i, sizeof offsets);
    const uint8_t *bytes = (const uint8_t *)pipeline;
    Cube cube = multiply(load(bytes + offsets[0]), load(bytes + offsets[1]));
    store(products->cubes[i], cube);
    prefetch_closely(products->folds[i] = corner_fold(lookups, cube));
}

INLINE void locate_product(const OptimalTables *tables, const Lookups *lookups, unsigned kept_flips, Pipeline *pipeline,
                           const Products *products, size_t i) {
    Probe probe = locate(tables, lookups, kept_flips, load(products->cubes[i]), *products->folds[i]);
    pipeline->addresses[i] = probe.address;
    pipeline->shifts[i] = probe.shift;
}

/* Sends for the entry of every candidate. Each prefetch makes the CPU walk its page tables. It can do other work
 * meanwhile, and a second walk, but only if the next prefetch is a few dozen instructions away. So the cubes are made
 * first, and only the addresses are worked out between prefetches, LAG candidates ahead of their use. */
INLINE void send_probes(const OptimalTables *tables, Pipeline *pipeline) {
    enum { LAG = 4 };
    const Lookups lookups = tables->lookups;
    const unsigned kept_flips = tables->kept_flips;
    const size_t count = pipeline->count;
    Products products;
    size_t sent = 0;
    for (size_t i = 0; i < count; i++) make_product(&lookups, pipeline, &products, i);
    for (size_t i = 0; i < count && i < LAG; i++) locate_product(tables, &lookups, kept_flips, pipeline, &products, i);
    for (; sent + LAG < count; sent++) {
        prefetch(pipeline->addresses[sent]);
        locate_product(tables, &lookups, kept_flips, pipeline, &products, sent + LAG);
    }
    for (; sent < count; sent++) prefetch(pipeline->addresses[sent]);
}
