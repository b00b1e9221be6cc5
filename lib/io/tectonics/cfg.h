/* DynEarthSol's .cfg files. */
#ifndef SSIO_TECTONICS_CFG_H
#define SSIO_TECTONICS_CFG_H

#include "io/tectonics/keys.h"

bool ssio_is_dynearthsol(const char *text);
/* Gives a map of sections, and the key `model`. `text` is cut up. */
surfsim_status ssio_cfg_parse(surfsim_context *ctx, const char *path, char *text, ssio_node **root);
surfsim_status ssio_cfg_read_plan(ssio_job *job, const ssio_node *root, ssio_tectonics_plan *plan);

typedef struct ssio_cfg {
    ssio_job *job;
    const ssio_node *root;
    ssio_tectonics_plan *plan;
} ssio_cfg;

surfsim_status ssio_cfg_check_sections(const ssio_cfg *cfg);
/* Any other key of the section must be one that has no effect here, or a feature that is off. */
surfsim_status ssio_cfg_read_section(const ssio_cfg *cfg, const char *name,
                                     const ssio_field *fields, size_t count);
/* The key, or else its section, or else the file: the place for a message. */
const ssio_node *ssio_cfg_place(const ssio_cfg *cfg, const char *section, const char *key);

/* Reads a list of `count` numbers, which the key `counted_by` asks for. If `repeats`, one number
 * stands for all. A NULL node leaves `values` as they are. */
typedef struct ssio_cfg_list {
    size_t count;
    const char *counted_by;
    ssio_range range;
    bool repeats;
} ssio_cfg_list;
surfsim_status ssio_cfg_read_list(surfsim_context *ctx, const ssio_node *node, ssio_cfg_list list,
                                  double *values);
/* Fails unless `value`, which `key` gave at `place`, is the number of a material. */
surfsim_status ssio_cfg_check_material(const ssio_cfg *cfg, const ssio_node *place, const char *key,
                                       double value);

/* [ic], once the box and the materials are known. */
surfsim_status ssio_cfg_read_start(const ssio_cfg *cfg);

#endif
