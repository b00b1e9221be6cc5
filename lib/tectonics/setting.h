/* What stays the same throughout a tectonic run. Checkpoints hold all of it. */
#ifndef SS_TECTONICS_SETTING_H
#define SS_TECTONICS_SETTING_H

#include "core/error.h"

#include <surfsim/tectonics.h>

enum {
    SS_SIDES = 6,
    SS_ON_BOTTOM = 1 << SURFSIM_WALL_BOTTOM,
    SS_ON_TOP = 1 << SURFSIM_WALL_TOP,
    SS_MAX_ELEMENTS = 1 << 27
};

typedef struct ss_tectonic_setting {
    surfsim_tectonics_model model;
    surfsim_remeshing remeshing; /* with its resolution filled in */
    surfsim_rock rocks[SURFSIM_MAX_ROCKS];
    uint32_t rock_count;
    uint32_t markers_per_element, seed;
    bool is_box;
    surfsim_tectonics_box box;
    double low_m[3], high_m[3]; /* the first mesh's bounds */
    double hottest_k;           /* the first state's highest temperature */
} ss_tectonic_setting;

/* Takes the model, the remeshing, the rocks, the box and the markers' numbers, and checks them. */
surfsim_status ss_setting_read(surfsim_context *ctx, const surfsim_tectonics_params *params,
                               ss_tectonic_setting *out);
surfsim_status ss_setting_check(surfsim_context *ctx, const ss_tectonic_setting *setting);

/* Reads item `index` of a caller's array of structs that grow, over the defaults in `full`. */
surfsim_status ss_params_read_item(surfsim_context *ctx, void *full, size_t full_size,
                                   const void *items, size_t index);

typedef struct ss_limit {
    const char *name;
    double value, least, most;
} ss_limit;

/* Refuses the first value that is outside its limits. `owner` ends its name, or is "". */
surfsim_status ss_require_limits(surfsim_context *ctx, const char *owner, const ss_limit *limits,
                                 size_t count);

/* The velocity that the walls give a node with these boundary bits; `held` says where they do. */
void ss_wall_velocity(const ss_tectonic_setting *setting, uint32_t boundary, bool held[3],
                      double velocity_m_per_s[3]);

/* Row `row` of LITHOSTAT_ROWS, between which the pressure is linear. */
void ss_lithostat_row(const ss_tectonic_setting *setting, int row, double *depth_m,
                      double *pressure_pa);
/* The pressure of rock at rest; 0 without gravity. */
double ss_lithostat_pa(const ss_tectonic_setting *setting, double depth_m);

#endif
