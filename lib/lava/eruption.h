/* An eruption on the host: its parameters, what its vents emit, and its tiles between runs. */
#ifndef SS_LAVA_ERUPTION_H
#define SS_LAVA_ERUPTION_H

#include "cl/lava/layout.h"
#include "lava/ground.h"

/* A zeroed struct has no vents. */
typedef struct ss_emission {
    ss_vent_cell *cells;
    size_t cell_count;
    double *table_m; /* thickness in each step */
    size_t table_count;
    double earlier_m3; /* the lava that was there at first */
} ss_emission;

typedef struct ss_tile {
    uint32_t key;
    double planes[STATE_PLANES][TILE_CELLS];
} ss_tile;

/* In the order of their keys. Release `tiles` with free(). */
typedef struct ss_tile_set {
    ss_tile *tiles;
    size_t count;
} ss_tile_set;

typedef struct ss_eruption {
    surfsim_lava_model model;
    ss_emission emission;
    uint32_t step;
    bool finished;
} ss_eruption;

/* `given` may be NULL. */
surfsim_status ss_model_read(surfsim_context *ctx, const surfsim_lava_model *given,
                             surfsim_lava_model *out);
void ss_model_rule(const surfsim_lava_model *model, double cell_m, double rule[RULE_VALUES]);
/* The step nearest a time; LAVA_MAX_STEPS for infinity. */
surfsim_status ss_step_at(surfsim_context *ctx, const surfsim_lava_model *model, double time_s,
                          uint32_t *step);

/* The vent emits from the eruption's next step on. On failure the eruption is as it was. */
surfsim_status ss_eruption_add_vent(surfsim_context *ctx, const ss_ground *ground,
                                    const surfsim_vent *vent, ss_eruption *eruption);
void ss_eruption_release(ss_eruption *eruption);
uint32_t ss_last_emission(const ss_emission *emission);

static inline uint32_t ss_tiles_across(const ss_ground *ground)
{
    return ((uint32_t)ground->columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
}

static inline uint32_t ss_tiles_down(const ss_ground *ground)
{
    return ((uint32_t)ground->rows + TILE_ROWS - 1) / TILE_ROWS;
}

/* The number on the map of a tile's cell; NEVER if it is off the map. */
uint32_t ss_cell_of_tile(const ss_ground *ground, uint32_t key, uint32_t cell);
/* All but `precision` and `field_count`. */
surfsim_lava_info ss_eruption_info(const ss_ground *ground, const ss_eruption *eruption,
                                   const ss_tile_set *tiles);

#endif
