/* The inside of a wafer. */
#ifndef SS_WAFER_STATE_H
#define SS_WAFER_STATE_H

#include "cl/wafer/wet/lattice_layout.h"
#include "core/loans.h"
#include "wafer/crystal.h"
#include "wafer/distance.h"
#include "wafer/pattern.h"

#include <surfsim/dry_etch.h>

enum {
    SS_MAX_BODIES = MAX_BURIED_LAYERS + 1,
    SS_MAX_LAYERS = 64,
    SS_MATERIAL_BYTES = 64,
    SS_MAX_CELLS_ACROSS = 65536 /* kernels place cells with floats */
};

/* Voxels cannot hold a thinner film without leaks, so one is stored this thick, in cells. */
#define SS_THINNEST_FILM_CELLS 2.0
/* A buried layer's field overlaps the silicon if need be, so that voxels show no gap. */
#define SS_THINNEST_BURIED_CELLS 1.5

typedef struct ss_layer {
    char material[SS_MATERIAL_BYTES];
    ss_distance field; /* empty while an unfinished etch has not been shown */
    double thickness_um;
    double consumed_um; /* by the etches that have ended */
    double top_um;      /* z of the upper face, for a body of silicon or a buried layer */
    double stored_um;   /* how thick its field is, which for a thin layer is more */
    size_t pattern;     /* for a film: the one that opened it */
    int32_t side;       /* for a film; 0 otherwise */
} ss_layer;

typedef struct ss_wet_step ss_wet_step;
typedef struct ss_dry_step ss_dry_step;

struct surfsim_wafer {
    surfsim_context *ctx;
    ss_crystal crystal;
    ss_grid grid;
    double window_um[4]; /* as given, so that changes of resolution do not add up their rounding */
    double thickness_um;
    /* The bodies of silicon from the top down, the buried layers between them, then the films. */
    ss_layer layers[SS_MAX_LAYERS];
    size_t body_count, layer_count;
    ss_pattern *patterns;
    size_t pattern_count;
    uint64_t steps;
    bool etched;
    double skin_anisotropy[2]; /* top and bottom; see wet/skin.h. Anything that reshapes a face's
                                * walls or films sets its entry to 0 */
    ss_wet_step *unfinished;   /* at most one of these two */
    ss_dry_step *unfinished_dry;
    surfsim_wet_etch_report wet_report;
    surfsim_dry_etch_report dry_report;
    ss_loans loans;
};

static inline size_t ss_first_film(const surfsim_wafer *wafer)
{
    return 2 * wafer->body_count - 1;
}

size_t ss_wafer_field_count(const surfsim_wafer *wafer);
/* Fails while a field is mapped. */
surfsim_status ss_wafer_require_idle(const surfsim_wafer *wafer);
/* An etch that stops leaves its shape to be worked out when it is wanted, so that a pause or a
 * cancellation costs next to nothing. Every call that reads the layers' fields starts here. */
surfsim_status ss_wafer_show(surfsim_wafer *wafer);
/* Both of those. */
surfsim_status ss_wafer_begin_step(surfsim_wafer *wafer);
/* Drops an unfinished step, leaving the shape that it has shown. */
void ss_wafer_end_step(surfsim_wafer *wafer);
/* Points to each layer's field, or to the one among the first `count` of `others` unless that is
 * empty. */
void ss_wafer_fields_or(const surfsim_wafer *wafer, const ss_distance *others, size_t count,
                        const ss_distance *fields[SS_MAX_LAYERS]);

surfsim_status ss_check_material(surfsim_context *ctx, const char *material);
surfsim_status ss_check_side(surfsim_context *ctx, int32_t side);
bool ss_same_material(const char *one, const char *other);

/* Whether x0, y0, x1, y1 are finite and enclose an area, or the line of a slice. */
bool ss_is_window(const double window_um[4]);
/* Cuts a window into cells, and refuses a size that cannot fit on the device. */
surfsim_status ss_grid_create(surfsim_context *ctx, const double window_um[4], double thickness_um,
                              double cell_um, bool periodic, ss_grid *out);
/* Refuses cells too large for a body of silicon. */
surfsim_status ss_wafer_check_cell(const surfsim_wafer *wafer, double cell_um);

/* The union of all layers. */
surfsim_status ss_wafer_union(const surfsim_wafer *wafer, ss_distance *out);
/* Warns if pieces of silicon come loose once an etch has changed layers as in ss_wafer_fields_or().
 * The etch must not be lost for this, so a failure is only a warning; it may be cancelled. */
surfsim_status ss_wafer_warn_of_pieces(const surfsim_wafer *wafer, const ss_distance *changed,
                                       size_t count);

#endif
