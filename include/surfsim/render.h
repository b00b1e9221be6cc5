/* Ray-traced pictures of meshes, and photon maps of the flux on them. z is up, and all lengths are
 * in the meshes' unit. */
#ifndef SURFSIM_RENDER_H
#define SURFSIM_RENDER_H

#include <surfsim/context.h>
#include <surfsim/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_scene surfsim_scene;
typedef struct surfsim_photon_map surfsim_photon_map;

/** Both boxes are x0, y0, z0, x1, y1, z1, and may reach to infinity. Where one cuts a closed mesh,
 * the solid is capped. */
typedef struct surfsim_scene_params {
    size_t size;
    double keep[6];     /**< only what lies inside is in the scene; default: everything */
    double cut_away[6]; /**< what lies inside is left out; default all 0: nothing */
} surfsim_scene_params;

/** Colours are sRGB, from 0 to 1. */
typedef struct surfsim_material_params {
    size_t size;
    double colour[3];        /**< default: a light grey */
    double cut_colour[3];    /**< of the caps; default NaN: as `colour` */
    double gloss;            /**< 0, matt, to 1; default 0.2 */
    double opacity;          /**< default 1. Below that, a closed mesh reflects and refracts */
    double refractive_index; /**< 1 to 4; default 1.5 */
    double crease_deg;       /**< facets that meet at less are shaded as one curve; default 30 */
    double reflectance;      /**< for photon maps: 1 - the sticking coefficient; default 0 */
    /** Optional: a value for each vertex, shown through `ramp`. Where it is NaN, `colour` shows. */
    const double *field;
    const double *ramp;    /**< red, green and blue of colours spaced evenly over `field_range` */
    size_t ramp_count;     /**< 2 to 256, if there is a field */
    double field_range[2]; /**< values beyond it take the ramp's ends; default 0, 1 */
} surfsim_material_params;

/** The view is orthographic, so a scale bar holds all over the picture. With azimuth a and
 * elevation e, right is (cos a, sin a, 0) and up is (-sin a sin e, cos a sin e, cos e). The lights
 * move with the camera. */
typedef struct surfsim_render_params {
    size_t size;
    int32_t width, height; /**< in pixels, 1 to 8192; default 1200 by 800 */
    double azimuth_deg;    /**< 0 looks along +y, 90 along -x; default 30 */
    double elevation_deg;  /**< -90, from below, to 90, from above; default 30 */
    double centre[3];      /**< the point in the middle of the picture, if `pixel_size` is set */
    double pixel_size;     /**< the edge of a pixel; default 0: as surfsim_scene_frame sets it */
    int32_t quality;       /**< 1 to 16: rays and photons grow in proportion; default 1 */
    int32_t bounce_light;  /**< nonzero, the default: a photon map lights the hollows */
    int32_t outlines;      /**< nonzero: thin dark lines round bodies and caps; default 0 */
    int32_t reserved;      /**< 0 */
} surfsim_render_params;

typedef enum surfsim_photon_source {
    /** A uniform sky over the scene's bounds, whose flux on open level ground is 1. */
    SURFSIM_PHOTONS_FROM_SKY = 0,
    SURFSIM_PHOTONS_FROM_POINT = 1 /**< of power 1, the same in all directions */
} surfsim_photon_source;

typedef struct surfsim_photon_params {
    size_t size;
    size_t photons; /**< to emit; default 1,000,000 */
    uint32_t seed;
    uint32_t reserved;    /**< 0 */
    double position[3];   /**< of a point source */
    int32_t source;       /**< a surfsim_photon_source; default sky */
    int32_t mirror_sides; /**< nonzero, the default: the bounds' four upright faces are mirrors */
} surfsim_photon_params;

SURFSIM_API void surfsim_scene_params_init(surfsim_scene_params *params, size_t size);
SURFSIM_API void surfsim_material_params_init(surfsim_material_params *params, size_t size);
SURFSIM_API void surfsim_render_params_init(surfsim_render_params *params, size_t size);
SURFSIM_API void surfsim_photon_params_init(surfsim_photon_params *params, size_t size);

/** An empty scene. `params` may be NULL, as it may below. */
SURFSIM_API surfsim_status surfsim_scene_create(surfsim_context *ctx,
                                                const surfsim_scene_params *params,
                                                surfsim_scene **out);
SURFSIM_API void surfsim_scene_destroy(surfsim_scene *scene);

/** Copies the mesh's triangles, and the field. Where caps overlap, the earlier mesh shows. */
SURFSIM_API surfsim_status surfsim_scene_add(surfsim_scene *scene, const surfsim_mesh *mesh,
                                             const surfsim_material_params *params);

/** Sets `centre` and `pixel_size` so that the scene just fits the picture. */
SURFSIM_API surfsim_status surfsim_scene_frame(const surfsim_scene *scene,
                                               surfsim_render_params *params);

/** Fills `rgba` with 4 bytes for each pixel, row by row from the top. Colours are sRGB and not
 * premultiplied; alpha is the share of the pixel that the scene covers. */
SURFSIM_API surfsim_status surfsim_scene_render(surfsim_scene *scene,
                                                const surfsim_render_params *params, uint8_t *rgba);

/** Follows photons until they stick or leave. At each hit one is stored, and with the material's
 * `reflectance` it goes on by the cosine law. The map does not need the scene afterwards. */
SURFSIM_API surfsim_status surfsim_photon_map_create(surfsim_scene *scene,
                                                     const surfsim_photon_params *params,
                                                     surfsim_photon_map **out);
SURFSIM_API void surfsim_photon_map_destroy(surfsim_photon_map *map);

/** The flux that arrives at each of `count` points of the surface, from the 64 nearest hits. Only
 * hits on the side that the point's normal faces count. One value is good to 13 %, so average. */
SURFSIM_API surfsim_status surfsim_photon_map_flux(surfsim_photon_map *map, const double *xyz,
                                                   const double *normals, size_t count,
                                                   double *flux);

#ifdef __cplusplus
}
#endif
#endif
