/* The hits of photons, and the flux that they give. */
#ifndef SS_GEOMETRY_RENDER_PHOTONS_H
#define SS_GEOMETRY_RENDER_PHOTONS_H

#include "geometry/render/scene.h"

/* A zeroed struct has no hits, and may be released. */
typedef struct ss_photon_hits {
    ss_kd_tree tree;
    ss_buffer normals, powers; /* three floats to a hit */
    kd_box sides;              /* of the scene */
    bool mirror_sides;
} ss_photon_hits;

/* The faces of a box are low x, y and z, then high. */
enum {
    SS_BOTTOM_FACE = 2,
    SS_TOP_FACE = 5,
    SS_BOX_FACES = 6
};

/* Adds a face of the scene's bounds as an emitter, if its
 * light goes in. `importance` scales its share of the photons, and not its power. */
void ss_source_add_face(ss_photon_source *source, const kd_box *bounds, int face,
                        enum ss_emission emission, double importance);
/* Once all faces are added, shares out the photons. */
void ss_source_share(ss_photon_source *source, size_t photons);

/* Release `out` even after a failure. */
surfsim_status ss_photons_follow(const surfsim_scene *scene, const ss_photon_source *source,
                                 uint32_t photons, ss_span span, ss_photon_hits *out);
void ss_photon_hits_release(surfsim_context *ctx, ss_photon_hits *hits);

/* Creates `fluxes`: four floats for each point, of which three are the colours. There must be
 * hits. Release `fluxes` even after a failure. */
surfsim_status ss_photons_estimate(surfsim_context *ctx, const ss_photon_hits *hits, uint32_t k,
                                   const ss_buffer *points, const ss_buffer *normals,
                                   uint32_t count, ss_span span, ss_buffer *fluxes);

#endif
