/* The automaton's state in a form that owes nothing to its storage: which silicon is left, and when
 * each surface atom is due. Types, halos and mail all follow from that. docs/checkpoints.md lays it
 * out.
 */
#ifndef SS_WAFER_WET_SNAPSHOT_H
#define SS_WAFER_WET_SNAPSHOT_H

#include "wafer/wet/automaton.h"

enum {
    SS_MIN_TILE_EDGE = 4,
    SS_MAX_TILE_EDGE = 16,
    SS_MAX_TILE_ROWS = 2 * SS_MAX_TILE_EDGE * SS_MAX_TILE_EDGE,
    SS_MAX_TILE_SITES = SS_MAX_TILE_ROWS * SS_MAX_TILE_EDGE,
    SS_ROW_ATOM_SHIFT =
        16 /* a row has a bit for each site of silicon, and from here for each atom */
};

/* A zeroed struct is the state before the first removal. */
typedef struct ss_wet_snapshot {
    uint32_t horizon; /* the atoms due by then are about to go */
    bool broke_in;
    int32_t first_site[3], tile[3], tiles[3]; /* in lattice cells; the tiles are counted */
    size_t bytes;
    uint8_t *records; /* released by free() */
} ss_wet_snapshot;

void ss_wet_snapshot_release(ss_wet_snapshot *snapshot);

/* The automaton must be settled. Release the snapshot whether or not this succeeds. */
surfsim_status ss_wet_snapshot_take(const ss_automaton *automaton, ss_wet_snapshot *out);
/* Whether every size and record is sound. It allocates nothing. */
bool ss_wet_snapshot_is_sound(const ss_wet_snapshot *snapshot);
/* Puts a sound snapshot into a new automaton, whose counts then start from 0. */
surfsim_status ss_wet_snapshot_restore(const ss_wet_snapshot *snapshot, ss_automaton *automaton);

/* Reading records. Past the end, or at a malformed number, `failed` is set and all reads give 0. */
typedef struct ss_record_reader {
    const uint8_t *at, *end;
    bool failed;
} ss_record_reader;

/* A run of spent tiles, or one that is being etched. */
typedef struct ss_tile_record {
    uint64_t first, count; /* tiles are numbered along i, then j, then k */
    bool spent;
    uint32_t atom_count;
    ss_record_reader dues; /* for ss_read_dues() */
} ss_tile_record;

size_t ss_tile_rows(const ss_wet_snapshot *snapshot);
/* Reads the record that follows `*record`, which starts zeroed, and the rows of one not spent. */
void ss_read_record(const ss_wet_snapshot *snapshot, ss_record_reader *reader,
                    ss_tile_record *record, uint32_t *rows);
/* The tick at which each of a tile's atoms is due, in the order of its rows. */
void ss_read_dues(const ss_wet_snapshot *snapshot, const ss_tile_record *record, uint32_t *dues);

#endif
