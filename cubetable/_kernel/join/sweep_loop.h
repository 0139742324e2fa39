/* Searching a ball. Threads take its rows in order, read each one's coarse filter into the cache, and probe it there.
 * The few keys that survive that filter are looked up in the fine one. */
#pragma once

#include "hits.h"
#include "landings.h"

/* Adds the worker's keys that pass the coarse filter to its survivors, and returns their new number. */
static uint32_t sift(const JoinTables *tables, JoinWorker *worker, const BallRow *row, uint32_t count, uint32_t place,
                     uint32_t survivors) {
    enum { MOST = 2 * KEY_BATCH };
    const uint32_t *coarse = tables->coarse + row->coarse_start, words = row->coarse_words;
    const FineBlock *fine = tables->fine + row->fine_start;
    const uint32_t blocks = row->fine_blocks;
    for (uint32_t done = 0; done < count; done += MOST) {
        const uint32_t *keys = worker->keys + done, size = count - done < MOST ? count - done : MOST;
        uint32_t places[MOST], passed[MOST + 8], passes = 0;
        for (uint32_t i = 0; i < size; i += KEY_RUN) find_words(keys + i, words, places + i);
        uint64_t masks[MOST / KEY_RUN];
        for (uint32_t i = 0; i < size; i += KEY_RUN) masks[i / KEY_RUN] = coarse_passes(keys + i, coarse, places + i);
        masks[(size - 1) / KEY_RUN] &= UINT64_MAX >> (0 - size) % KEY_RUN;
        for (uint32_t i = 0; i < size; i += KEY_RUN) {
            /* Four at a time, and junk after the last, so that the branch is easy to predict. */
            uint64_t rest = masks[i / KEY_RUN];
            uint32_t *next = passed + passes;
            passes += count_bits(rest);
            do
                for (unsigned k = 0; k < 4; k++, rest &= rest - 1) *next++ = i + lowest_bit(rest | UINT64_C(1) << 63);
            while (rest);
        }
        for (uint32_t i = 0; i < passes; i++) {
            uint32_t hash = fine_hash(keys[passed[i]]);
            prefetch(fine + fine_place(hash, blocks));
            worker->survivors[survivors++] = (Survivor){hash, place + done + passed[i]};
        }
    }
    return survivors;
}

static void confirm(const Sweep *sweep, JoinWorker *worker, const BallRow *row, const Landing *landings,
                    uint32_t survivors) {
    const FineBlock *fine = sweep->tables->fine + row->fine_start;
    const Landing *landing = landings;
    for (const Survivor *each = worker->survivors; each < worker->survivors + survivors; each++) {
        if (!fine_holds(fine + fine_place(each->hash, row->fine_blocks), each->hash)) continue;
        while (each->place >= landing->end) landing++;
        uint32_t at = each->place - (landing == landings ? 0 : landing[-1].end);
        uint32_t pattern = landing->first + (at < landing->skip_from ? at : at + landing->skip_to - landing->skip_from);
        prefetch_closely(sweep->tables->first_sequences + pattern);
        worker->hits[worker->hit_count++] = (Hit){pattern, (uint16_t)worker->start, landing->symmetry, landing->fold};
        if (worker->hit_count == HIT_BATCH) check_hits(sweep, worker);
    }
}

static void probe_row(const Sweep *sweep, JoinWorker *worker, const BallRow *row) {
    const JoinTables *tables = sweep->tables;
    const JoinStart *start = sweep->starts + worker->start;
    uint64_t wanted = row->symmetries;
    if (start->symmetric) {
        /* Views that are alike find each other's mirror images, which the caller makes instead. */
        wanted = 0;
        for (uint64_t rest = row->symmetries; rest; rest &= rest - 1)
            wanted |= UINT64_C(1) << start->views[lowest_bit(rest)].first_alike;
    }
    const Fold *folds[SYMMETRIES];
    Landing landings[SYMMETRIES];
    unsigned count = 0;
    for (uint64_t rest = wanted; rest; rest &= rest - 1)
        prefetch_closely(folds[count++] = landing_fold(tables, row, start->views + lowest_bit(rest)));
    for (unsigned i = 0; i < count; i++) prefetch_closely(tables->lists[start->source] + folds[i]->row);
    uint32_t end = 0, tested = 0, survivors = 0;
    for (unsigned i = 0; i < count; i++, wanted &= wanted - 1)
        landings[i].end = end += land(tables, row, start, lowest_bit(wanted), *folds[i], landings + i);
    worker->probes += end;

    for (unsigned i = 0; i < count; i++) {
        if (i + 2 < count) prefetch_digits(landings + i + 2);
        make_keys(landings + i, worker->keys + (i ? landings[i - 1].end : 0) - tested);
        if (landings[i].end - tested < KEY_BATCH && i + 1 < count) continue;
        survivors = sift(tables, worker, row, landings[i].end - tested, tested, survivors);
        tested = landings[i].end;
        if (survivors < SURVIVOR_BATCH && i + 1 < count) continue;
        confirm(sweep, worker, row, landings, survivors);
        survivors = 0;
    }
}

/* Reads a filter into the cache, if so many probes would read much of it anyway: in order it comes three times as
 * fast. Four streams at once are quicker than one. */
INLINE void read_ahead(const void *filter, size_t bytes, double probes) {
    enum { LINE = 64, STREAMS = 4 };
    if (probes * LINE < 0.5 * (double)bytes) return;
    const size_t part = bytes / LINE / STREAMS * LINE;
    for (size_t at = 0; at < part; at += LINE)
        for (size_t stream = 0; stream < STREAMS; stream++) touch((const uint8_t *)filter + stream * part + at);
}

/* Works until the time is up or there is a batch of finalists. Returns whether this thread has no more to do. */
static bool run_sweep(Sweep *sweep, JoinWorker *worker, double seconds) {
    const JoinTables *tables = sweep->tables;
    const double began = now();
    do {
        if (worker->start == 0 && (worker->row = shared_add(&sweep->next_row, 1)) >= CORNER_CLASSES) break;
        const BallRow *row = tables->rows + worker->row;
        if (worker->start == 0)
            read_ahead(tables->coarse + row->coarse_start, row->coarse_words * sizeof(uint32_t),
                       sweep->patterns * count_bits(row->symmetries));
        do probe_row(sweep, worker, row);
        while (++worker->start < sweep->start_count && worker->finalist_count < FINALIST_BATCH);
        if (worker->start == sweep->start_count) worker->start = 0;
    } while (worker->finalist_count < FINALIST_BATCH && !elapsed(began, seconds));
    check_hits(sweep, worker);
    return worker->row >= CORNER_CLASSES;
}
