/* Writing and reading a snapshot's records. */
#include "wafer/wet/snapshot.h"

#include "core/memory.h"
#include "wafer/wet/pools.h"

#include <stdlib.h>

enum {
    LONGEST_NUMBER = 10, /* bytes */
    LONGEST_RUN = 7,
    LONGEST_RECORD = 2 * LONGEST_NUMBER + (SS_MAX_TILE_ROWS + SS_MAX_TILE_SITES) * LONGEST_RUN,
    MAX_TILES = 1 << 18,
    FARTHEST_SITE = 1 << 24
};

void ss_wet_snapshot_release(ss_wet_snapshot *snapshot)
{
    free(snapshot->records);
    *snapshot = (ss_wet_snapshot){0};
}

size_t ss_tile_rows(const ss_wet_snapshot *snapshot)
{
    return 2 * (size_t)snapshot->tile[1] * (size_t)snapshot->tile[2];
}

/* Dues are stored from this tick on, since an atom that is about to go may be overdue. */
static uint32_t first_tick(const ss_wet_snapshot *snapshot)
{
    return snapshot->horizon - SS_MIN(snapshot->horizon, EVENT_MAX_AGE);
}

static uint64_t read_number(ss_record_reader *reader)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 63 && reader->at < reader->end && !reader->failed; shift += 7) {
        number |= (uint64_t)(*reader->at & 127) << shift;
        if (*reader->at++ < 128)
            return number;
    }
    reader->failed = true;
    return 0;
}

/* `values` may be NULL. */
static void read_runs(ss_record_reader *reader, size_t count, uint32_t most, uint32_t *values)
{
    for (size_t done = 0; done < count && !reader->failed;) {
        const uint64_t length = read_number(reader), value = read_number(reader);
        reader->failed |= length == 0 || length > count - done || value > most;
        for (uint64_t n = 0; n < length && values && !reader->failed; n++)
            values[done + n] = (uint32_t)value;
        done += length;
    }
}

void ss_read_record(const ss_wet_snapshot *snapshot, ss_record_reader *reader,
                    ss_tile_record *record, uint32_t *rows)
{
    const int32_t *tiles = snapshot->tiles;
    const uint64_t next = record->first + record->count;
    const uint64_t left = (uint64_t)tiles[0] * (uint64_t)tiles[1] * (uint64_t)tiles[2] - next;
    const uint64_t untouched = read_number(reader), spent = read_number(reader);
    *record =
        (ss_tile_record){.first = next + untouched, .count = SS_MAX(spent, 1), .spent = spent > 0};
    reader->failed |= untouched > left || record->count > left - untouched;
    if (record->spent)
        return;
    read_runs(reader, ss_tile_rows(snapshot), UINT32_MAX, rows);
    for (size_t row = 0; row < ss_tile_rows(snapshot) && !reader->failed; row++) {
        const uint32_t silicon = rows[row] & UINT16_MAX, atoms = rows[row] >> SS_ROW_ATOM_SHIFT;
        reader->failed = silicon >> snapshot->tile[0] || atoms & ~silicon;
        record->atom_count += atoms ? (uint32_t)__builtin_popcount(atoms) : 0;
    }
    record->dues = *reader;
    read_runs(reader, record->atom_count, DUE_TO_RETIRE - 1 - first_tick(snapshot), NULL);
}

void ss_read_dues(const ss_wet_snapshot *snapshot, const ss_tile_record *record, uint32_t *dues)
{
    ss_record_reader reader = record->dues;
    read_runs(&reader, record->atom_count, UINT32_MAX, dues);
    for (uint32_t atom = 0; atom < record->atom_count; atom++)
        dues[atom] += first_tick(snapshot);
}

bool ss_wet_snapshot_is_sound(const ss_wet_snapshot *snapshot)
{
    for (int axis = 0; axis < 3; axis++)
        if (snapshot->tile[axis] < SS_MIN_TILE_EDGE || snapshot->tile[axis] > SS_MAX_TILE_EDGE ||
            snapshot->tiles[axis] < 1 || snapshot->tiles[axis] > MAX_TILES ||
            snapshot->first_site[axis] < -FARTHEST_SITE ||
            snapshot->first_site[axis] > FARTHEST_SITE)
            return false;
    ss_record_reader reader = {snapshot->records, snapshot->records + snapshot->bytes, false};
    ss_tile_record record = {0};
    uint32_t rows[SS_MAX_TILE_ROWS] = {0};
    while (reader.at < reader.end && !reader.failed)
        ss_read_record(snapshot, &reader, &record, rows);
    return !reader.failed;
}

/* Each brick's core becomes a tile. */
typedef struct writer {
    const ss_automaton *automaton;
    void *tree, *bricks, *planes, *pages, *mail;
    ss_wet_snapshot *snapshot;
    size_t capacity;
    uint64_t next,
        spent; /* the first tile without a record, and how many from there on are spent */
    uint64_t first_spent;
    uint16_t atom_rows[SS_MAX_PADDED_SITES / ROW]; /* all 0 between bricks */
    uint32_t due_at[SS_MAX_PADDED_SITES];
    uint32_t rows[SS_MAX_TILE_ROWS], dues[SS_MAX_TILE_SITES];
} writer;

static void write_number(ss_wet_snapshot *snapshot, uint64_t number)
{
    for (; number >= 128; number >>= 7)
        snapshot->records[snapshot->bytes++] = (uint8_t)(number | 128);
    snapshot->records[snapshot->bytes++] = (uint8_t)number;
}

static void write_runs(ss_wet_snapshot *snapshot, const uint32_t *values, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && values[end] == values[first])
            end++;
        write_number(snapshot, end - first);
        write_number(snapshot, values[first]);
    }
}

static surfsim_status begin_record(writer *out, uint64_t first, uint64_t spent)
{
    ss_wet_snapshot *snapshot = out->snapshot;
    SS_TRY(SS_RESERVE(out->automaton->ctx, snapshot->records, out->capacity,
                      snapshot->bytes + LONGEST_RECORD));
    write_number(snapshot, first - out->next);
    write_number(snapshot, spent);
    out->next = first + SS_MAX(spent, 1);
    return SURFSIM_OK;
}

static surfsim_status end_spent_run(writer *out)
{
    const uint64_t spent = out->spent;
    out->spent = 0;
    return spent ? begin_record(out, out->first_spent, spent) : SURFSIM_OK;
}

static void note_atom(writer *out, uint32_t site, uint32_t due)
{
    out->atom_rows[site / ROW] |= (uint16_t)(1U << site % ROW);
    out->due_at[site] = due - first_tick(out->snapshot);
}

/* No brick has heard of the latest removals yet, so those atoms count as still there. */
static void note_atoms(writer *out, const ss_brick *brick)
{
    const ss_control *control = &out->automaton->control;
    for (uint32_t atom = 0; atom < brick->atom_count; atom++) {
        const ss_page *page = (const ss_page *)out->pages + brick->pages[atom / PAGE_ATOMS];
        note_atom(out, page->tag[atom % PAGE_ATOMS] & EVENT_SITE, page->due[atom % PAGE_ATOMS]);
    }
    for (uint32_t n = 0; brick->updated_in == control->pass && n < brick->event_count; n++) {
        const uint32_t event = ((const uint32_t *)out->mail)[brick->first_event + n];
        note_atom(out, event & EVENT_SITE, control->horizon - (event >> EVENT_AGE_SHIFT));
    }
}

static void write_brick(writer *out, uint32_t slot)
{
    const ss_storage_shape *shape = &out->automaton->params.shape;
    const uint16_t *present = ss_plane_in(shape, out->planes, slot, PRESENT_PLANE);
    const uint16_t *silicon = ss_plane_in(shape, out->planes, slot, SILICON_PLANE);
    const uint32_t in_core = (1U << shape->core[0]) - 1;
    note_atoms(out, ss_brick_in(shape, out->bricks, slot));
    size_t row_count = 0, atom_count = 0;
    for (int layer = 0; layer < 2 * shape->core[2]; layer++) {
        const size_t first =
            ss_padded_row(shape, layer / shape->core[2], layer % shape->core[2], 0);
        for (size_t row = first; row < first + (size_t)shape->core[1]; row++) {
            const uint32_t atoms = out->atom_rows[row];
            out->rows[row_count++] = ((uint32_t)(present[row] & silicon[row]) >> HALO & in_core) |
                                     atoms >> HALO << SS_ROW_ATOM_SHIFT;
            for (uint32_t left = atoms; left; left &= left - 1)
                out->dues[atom_count++] = out->due_at[row * ROW + (size_t)__builtin_ctz(left)];
            out->atom_rows[row] = 0;
        }
    }
    write_runs(out->snapshot, out->rows, row_count);
    write_runs(out->snapshot, out->dues, atom_count);
}

static surfsim_status write_entry(writer *out, uint64_t tile, uint32_t entry)
{
    if (entry == TREE_SPENT) {
        if (tile != out->first_spent + out->spent)
            SS_TRY(end_spent_run(out));
        out->first_spent = out->spent++ ? out->first_spent : tile;
        return SURFSIM_OK;
    }
    /* A brick that only the latest removals have called for will be called for again. */
    if (ss_brick_in(&out->automaton->params.shape, out->bricks, entry - TREE_FIRST)->updated_in ==
        0)
        return SURFSIM_OK;
    SS_TRY(end_spent_run(out));
    SS_TRY(begin_record(out, tile, 0));
    write_brick(out, entry - TREE_FIRST);
    return SURFSIM_OK;
}

static surfsim_status write_records(writer *out)
{
    const ss_automaton_params *params = &out->automaton->params;
    const int *bricks = params->lattice.bricks, levels = params->shape.tree_levels;
    const uint32_t *tree = out->tree;
    uint64_t row_start = 0;
    for (int z = 0; z < bricks[2]; z++) {
        for (int y = 0; y < bricks[1]; y++, row_start += (uint64_t)bricks[0]) {
            for (int x = 0; x < bricks[0]; x++) {
                const int at[3] = {x, y, z};
                const uint32_t entry = tree[ss_tree_place(params, tree, at, levels)];
                if (entry != TREE_UNTOUCHED)
                    SS_TRY(write_entry(out, row_start + (uint64_t)x, entry));
                else if (tree[ss_tree_place(params, tree, at, 0)] == TREE_UNTOUCHED)
                    x |= (1 << levels * params->shape.tree_bits) - 1;
            }
        }
    }
    return end_spent_run(out);
}

surfsim_status ss_wet_snapshot_take(const ss_automaton *automaton, ss_wet_snapshot *out)
{
    surfsim_context *ctx = automaton->ctx;
    *out = (ss_wet_snapshot){.horizon = automaton->control.horizon,
                             .broke_in = automaton->control.broke_in};
    for (int axis = 0; axis < 3; axis++) {
        out->first_site[axis] = automaton->params.lattice.first_site[axis];
        out->tile[axis] = automaton->params.shape.core[axis];
        out->tiles[axis] = automaton->params.lattice.bricks[axis];
    }
    writer *job;
    SS_TRY(SS_ALLOC(ctx, job, 1));
    job->automaton = automaton;
    job->snapshot = out;
    const ss_buffer *buffers[] = {&automaton->tree, &automaton->bricks, &automaton->planes,
                                  &automaton->pages, &automaton->mail[automaton->control.pass & 1]};
    void **mapped[] = {&job->tree, &job->bricks, &job->planes, &job->pages, &job->mail};
    surfsim_status status = SURFSIM_OK;
    for (size_t b = 0; b < SS_COUNT(buffers) && status == SURFSIM_OK; b++)
        status = ss_buffer_map(ctx, buffers[b], SS_READ, mapped[b]);
    if (status == SURFSIM_OK)
        status = write_records(job);
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_unmap(ctx, buffers[b], *mapped[b]);
    free(job);
    return status;
}
