/* The inside of a scene. */
#ifndef SS_GEOMETRY_RENDER_SCENE_H
#define SS_GEOMETRY_RENDER_SCENE_H

#include "cl/geometry/render/layout.h"
#include "geometry/render/facets.h"
#include "geometry/tree/tree.h"

#include <surfsim/render.h>

extern const ss_program ss_program_render;

typedef struct ss_ramp {
    float colours[RAMP_COLOURS][3];
} ss_ramp;

struct surfsim_scene {
    surfsim_context *ctx;
    surfsim_scene_params params;
    ss_facets facets;
    ss_material *materials; /* two for each mesh: its own and its caps' */
    ss_ramp *ramps;         /* one for each mesh */
    uint32_t mesh_count;
    double extent; /* the longest diagonal of a mesh's bounds, once cut */

    /* Made at first use, and again after a mesh is added. */
    bool is_on_device;
    ss_kd_frame frame;
    ss_kd_tree tree;
    ss_buffer finishes, device_materials, device_ramps;
};

/* The scene must have facets. Progress goes from 0 to SS_SCENE_UPLOADED. */
#define SS_SCENE_UPLOADED 0.1
surfsim_status ss_scene_upload(surfsim_scene *scene);
void ss_scene_release_device(surfsim_scene *scene);

/* For a kernel's SCENE_PARAMETERS. */
#define SS_SCENE_ARGUMENTS(scene)                                                                  \
    SS_KD_ARGUMENTS((scene)->tree), SS_BUFFER((scene)->finishes),                                  \
        SS_BUFFER((scene)->device_materials), SS_BUFFER((scene)->device_ramps)

static inline ss_vec3 ss_in_frame(const ss_kd_frame *frame, const double xyz[3])
{
    return ss_scale(ss_sub((ss_vec3){xyz[0], xyz[1], xyz[2]}, frame->origin), 1 / frame->unit);
}

#endif
