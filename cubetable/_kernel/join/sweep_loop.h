/* Searching a ball. Threads take its rows in order, and each row's coarse filter streams into the cache while the one
 * before is probed. The few keys that survive that filter are looked up in the fine one, which stays in memory. */
#pragma once

#include "hits.h"
#include "landings.h"

enum { LINE = 64 };

/* How a row is read. If few of its lines will be, only those are fetched. Otherwise it has been streamed in. */
typedef struct {
    const BallRow *row;
    bool sparse;
    uint32_t pace; /* lines of the next row to fetch for each KEY_RUN keys, in sixteenths */
} Reading;

INLINE double keys_in(const Sweep *sweep, const BallRow *row) { return sweep->patterns * count_bits(row->symmetries); }

INLINE bool is_sparse(const Sweep *sweep, const BallRow *row) {
    return keys_in(sweep, row) < row->coarse_words * (0.7 * sizeof(uint32_t) / LINE);
}

/* Adds the keys that pass the coarse filter to the survivors, and returns their new number. */
static uint32_t sift(const JoinTables *tables, JoinWorker *worker, Reading reading, uint32_t count, uint32_t place,
                     uint32_t survivors) {
    const uint32_t *coarse = tables->coarse + reading.row->coarse_start, words = reading.row->coarse_words;
    const FineBlock *fine = tables->fine + reading.row->fine_start;
    const uint32_t blocks = reading.row->fine_blocks;
    for (uint32_t done = 0; done < count; done += 2 * KEY_BATCH) {
        const uint32_t *keys = worker->keys + done, size = count - done < 2 * KEY_BATCH ? count - done : 2 * KEY_BATCH;
        uint32_t places[2 * KEY_BATCH], passes[2 * KEY_BATCH / KEY_RUN + 1], runs = (size + KEY_RUN - 1) / KEY_RUN;
        for (uint32_t i = 0; i < size; i += KEY_RUN) find_words(keys + i, words, places + i);
        if (reading.sparse)
            for (uint32_t i = 0; i < size; i++) prefetch(coarse + places[i]);
        const uint8_t *streamed = worker->streamed;
        for (uint32_t run = 0, due = 0; run < runs; run++) {
            for (due += reading.pace; due >= 16 && streamed < worker->stream_end; due -= 16, streamed += LINE)
                prefetch(streamed);
            passes[run] = coarse_passes(keys + run * KEY_RUN, coarse, places + run * KEY_RUN);
        }
        worker->streamed = streamed;
        passes[runs] = 0;
        if (size % KEY_RUN) passes[runs - 1] &= (1u << size % KEY_RUN) - 1;
        for (uint32_t run = 0; run < runs; run += 2)
            for (uint64_t rest = read_word(passes + run); rest; rest &= rest - 1) {
                uint32_t at = run * KEY_RUN + lowest_bit(rest), hash = fine_hash(keys[at]);
                prefetch(fine + fine_place(hash, blocks));
                worker->survivors[survivors++] = (Survivor){hash, place + done + at};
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

static void probe_row(const Sweep *sweep, JoinWorker *worker, Reading reading) {
    const JoinTables *tables = sweep->tables;
    const JoinStart *start = sweep->starts + worker->start;
    uint64_t wanted = reading.row->symmetries;
    if (start->symmetric) {
        /* Views that are alike find each other's mirror images, which the caller makes instead. */
        wanted = 0;
        for (uint64_t rest = reading.row->symmetries; rest; rest &= rest - 1)
            wanted |= UINT64_C(1) << start->views[lowest_bit(rest)].first_alike;
    }
    const Fold *folds[SYMMETRIES];
    Landing landings[SYMMETRIES];
    unsigned count = 0;
    for (uint64_t rest = wanted; rest; rest &= rest - 1)
        prefetch_closely(folds[count++] = landing_fold(tables, reading.row, start->views + lowest_bit(rest)));
    for (unsigned i = 0; i < count; i++) prefetch_closely(tables->lists[start->source] + folds[i]->row);
    uint32_t end = 0, tested = 0, survivors = 0;
    for (unsigned i = 0; i < count; i++, wanted &= wanted - 1)
        landings[i].end = end += land(tables, reading.row, start, lowest_bit(wanted), *folds[i], landings + i);
    worker->probes += end;

    for (unsigned i = 0; i < count; i++) {
        if (i + 2 < count) prefetch_digits(landings + i + 2);
        make_keys(landings + i, worker->keys + (i ? landings[i - 1].end : 0) - tested);
        if (landings[i].end - tested < KEY_BATCH && i + 1 < count) continue;
        survivors = sift(tables, worker, reading, landings[i].end - tested, tested, survivors);
        tested = landings[i].end;
        if (survivors < SURVIVOR_BATCH && i + 1 < count) continue;
        confirm(sweep, worker, reading.row, landings, survivors);
        survivors = 0;
    }
}

INLINE unsigned claim_row(Sweep *sweep) {
    uint64_t row = shared_add(&sweep->next_row, 1);
    return row < CORNER_CLASSES ? (unsigned)row : CORNER_CLASSES;
}

/* Works until the time is up or there is a batch of finalists. Returns whether this thread has no more to do. */
static bool run_sweep(Sweep *sweep, JoinWorker *worker, double seconds) {
    const JoinTables *tables = sweep->tables;
    const double began = now();
    if (!worker->begun) worker->row = claim_row(sweep), worker->next_row = claim_row(sweep), worker->begun = true;
    while (worker->row < CORNER_CLASSES) {
        const BallRow *row = tables->rows + worker->row, *next = tables->rows + worker->next_row;
        Reading reading = {row, is_sparse(sweep, row), 0};
        if (worker->next_row < CORNER_CLASSES && !is_sparse(sweep, next)) {
            const size_t bytes = next->coarse_words * sizeof(uint32_t);
            double pace = 1 + 16.0 * KEY_RUN / LINE * (double)bytes / keys_in(sweep, row);
            reading.pace = pace < 1024 ? (uint32_t)pace : 1024;
            if (worker->start == 0) {
                worker->streamed = (const uint8_t *)(tables->coarse + next->coarse_start);
                worker->stream_end = worker->streamed + bytes;
            }
        }
        do probe_row(sweep, worker, reading);
        while (++worker->start < sweep->start_count && worker->finalist_count < FINALIST_BATCH);
        if (worker->start == sweep->start_count)
            worker->start = 0, worker->row = worker->next_row, worker->next_row = claim_row(sweep);
        if (worker->finalist_count >= FINALIST_BATCH || elapsed(began, seconds)) break;
    }
    check_hits(sweep, worker);
    check_candidates(tables, worker);
    return worker->row == CORNER_CLASSES;
}
