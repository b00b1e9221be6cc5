/* libsurfsim-io: recipes, masks, meshes and results. Every file appears whole or not at all. */
#ifndef SURFSIM_IO_H
#define SURFSIM_IO_H

#include <surfsim/compare.h>
#include <surfsim/mesh.h>
#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Recipes. */

/** A checked recipe and all the files that it names. It makes a context of its own, so that the
 * warnings and counters in its summary are those of this recipe alone. */
typedef struct surfsim_recipe surfsim_recipe;

/** Names the work that the progress callback reports on next, such as "step 2 of 3, wet_etch". */
typedef void surfsim_stage_fn(void *user, const char *name);

/** Returns once `data` may be used again, which may be only when it is received; false if it cannot
 * be sent. Messages from one rank to another arrive in order. */
typedef bool surfsim_send_fn(void *user, int32_t to, const void *data, size_t bytes);
/** Does not wait. Returns true, with its sender and length, if a message has come. */
typedef bool surfsim_probe_fn(void *user, int32_t *from, size_t *bytes);
/** Takes the message that the probe has just found; false if it cannot. */
typedef bool surfsim_receive_fn(void *user, int32_t from, void *data, size_t bytes);

/** Processes that share the work of one recipe, as MPI's ranks do. Each loads and runs it with the
 * same calls, which then fail on all ranks or on none. Every rank reads the input, and rank 0 alone
 * writes. The callbacks run on the calling thread. This struct never grows. */
typedef struct surfsim_cluster {
    int32_t rank, rank_count;
    int32_t local_rank, local_rank_count; /**< among those on this machine, which share its GPUs */
    surfsim_send_fn *send;
    surfsim_probe_fn *probe;
    surfsim_receive_fn *receive;
    void *user;
} surfsim_cluster;

typedef struct surfsim_recipe_params {
    size_t size;
    const surfsim_context_params *context; /**< the device and callbacks; NULL: the defaults */
    surfsim_stage_fn *stage;               /**< optional; receives the `user` of `context` */
    const char *const *overrides;          /**< each like "steps.2.time=30min"; applied in order */
    size_t override_count;
    const surfsim_cluster *cluster; /**< default NULL: this process works alone */
    /** Nonzero goes on from the folder's checkpoint, or from the journal of a hazard map, a sweep
     * or a lava fit, and starts if there is none. With the default, 0, a folder that holds an
     * unfinished run is refused. */
    int32_t resume;
    /** Nonzero lets the recipe's passes run. A pass is code, so set it only for a recipe that you
     * trust. With the default, 0, a recipe that has one is refused. */
    int32_t allow_passes;
    /** The wall time between checkpoints; default 600. A run that is cancelled saves one too.
     * INFINITY: only then. 0: never. */
    double checkpoint_every_s;
} surfsim_recipe_params;

SURFSIM_API void surfsim_recipe_params_init(surfsim_recipe_params *params, size_t size);

/** `params` may be NULL. No device is opened. Unless memory ran out, `*out` is set even on
 * failure, to carry the message; destroy it. */
SURFSIM_API surfsim_status surfsim_recipe_load(const char *path,
                                               const surfsim_recipe_params *params,
                                               surfsim_recipe **out);
SURFSIM_API void surfsim_recipe_destroy(surfsim_recipe *recipe);

/** Runs the recipe and writes the results into `folder`, which is made if need be.
 * summary.json is written last, and only by a run that succeeds. */
SURFSIM_API surfsim_status surfsim_recipe_run(surfsim_recipe *recipe, const char *folder);

/** The cause of the last failure; never NULL, even for a NULL recipe. */
SURFSIM_API const char *surfsim_recipe_message(const surfsim_recipe *recipe);

/* Mask files. */

typedef struct surfsim_layout surfsim_layout;

/** What a DXF outline is that lies wholly inside another. */
typedef enum surfsim_nested {
    SURFSIM_NESTED_AUTO = 0,  /**< a hole, but a file from KLayout is read as KLayout meant it */
    SURFSIM_NESTED_HOLES = 1, /**< a hole; an outline in a hole is filled again */
    SURFSIM_NESTED_FILLED = 2 /**< one more shape, as in GDSII */
} surfsim_nested;

typedef struct surfsim_layout_params {
    size_t size;
    const char *cell;       /**< or DXF block; default NULL: the only top cell, or model space */
    int32_t layer;          /**< GDSII; default -1: the only layer */
    int32_t datatype;       /**< GDSII; default -1: all of the layer's */
    double pixel_um;        /**< PNG; required there. Dark pixels are the shapes */
    double origin_um[2];    /**< PNG: where its lower left corner lies; default 0 0 */
    const char *layer_name; /**< DXF, in UTF-8; default NULL: the only layer */
    double unit_um;         /**< DXF: the length of a drawing unit; default 0: as the file says */
    int32_t nested;         /**< DXF: a surfsim_nested; default auto */
    int32_t reserved;       /**< 0 */
} surfsim_layout_params;

SURFSIM_API void surfsim_layout_params_init(surfsim_layout_params *params, size_t size);

/** Reads PNG or DXF if `path` ends in ".png" or ".dxf", and GDSII otherwise. `params` may be NULL.
 */
SURFSIM_API surfsim_status surfsim_layout_read(surfsim_context *ctx, const char *path,
                                               const surfsim_layout_params *params,
                                               surfsim_layout **out);
/** The arrays live as long as the layout. */
SURFSIM_API surfsim_polygons surfsim_layout_polygons(const surfsim_layout *layout);
SURFSIM_API void surfsim_layout_destroy(surfsim_layout *layout);

/* Mesh and point files. */

typedef struct surfsim_mesh_file surfsim_mesh_file;

/** Reads PLY, STL, OBJ or a text table of points (XYZ, CSV). Polygons become triangles. Points
 * that are not finite are dropped, with their triangles and a warning. A file with no point is an
 * error. */
SURFSIM_API surfsim_status surfsim_mesh_file_read(surfsim_context *ctx, const char *path,
                                                  surfsim_mesh_file **out);
/** It has no triangles if the file holds only points, and lives as long as `file`. */
SURFSIM_API const surfsim_mesh *surfsim_mesh_file_mesh(const surfsim_mesh_file *file);
/** x, y, z for each vertex, as the file gives them: of any length, and perhaps zero or not finite.
 * NULL if the file has none. */
SURFSIM_API const double *surfsim_mesh_file_normals(const surfsim_mesh_file *file);
/** How many points were dropped. */
SURFSIM_API size_t surfsim_mesh_file_dropped(const surfsim_mesh_file *file);
SURFSIM_API void surfsim_mesh_file_destroy(surfsim_mesh_file *file);

/** A number for each vertex, stored as float32. This struct never grows. */
typedef struct surfsim_vertex_values {
    const char *name; /**< ASCII letters, digits and _ */
    const double *values;
} surfsim_vertex_values;

typedef struct surfsim_mesh_write_params {
    size_t size;
    const surfsim_vertex_values *values; /**< default none; STL leaves them out */
    size_t value_count;
    const uint8_t *colours; /**< red, green, blue of each vertex; default none; likewise */
    const char *comment;    /**< for the file's header, such as the unit; default none */
} surfsim_mesh_write_params;

SURFSIM_API void surfsim_mesh_write_params_init(surfsim_mesh_write_params *params, size_t size);

/** Binary PLY or STL, as `path` ends in ".ply" or ".stl". Coordinates are float32, but a PLY file
 * gets float64 where that is too coarse, as for map coordinates. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_mesh_write_with(surfsim_context *ctx, const surfsim_mesh *mesh,
                                                   const char *path,
                                                   const surfsim_mesh_write_params *params);
/** The same with no parameters. */
SURFSIM_API surfsim_status surfsim_mesh_write(surfsim_context *ctx, const surfsim_mesh *mesh,
                                              const char *path);

typedef struct surfsim_deviation_map_params {
    size_t size;
    double range; /**< the colours run from minus this distance to plus; default 0: chosen */
    /* The rest is for the picture, which shows this view and the opposite one. */
    double azimuth_deg, elevation_deg; /**< as in surfsim_render_params; default 30 and 50 */
    const char *title, *unit;          /**< optional; ASCII, µ and ° are drawn */
} surfsim_deviation_map_params;

SURFSIM_API void surfsim_deviation_map_params_init(surfsim_deviation_map_params *params,
                                                   size_t size);

/** The deviation's map, blue inside and red outside: a ".ply" with colours and the value
 * "distance", or a ".png" with a legend. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_deviation_write_map(surfsim_context *ctx,
                                                       const surfsim_deviation *deviation,
                                                       const char *path,
                                                       const surfsim_deviation_map_params *params);

/* Result files. `ctx` is the context of the wafer. */

/** What is cut off a wafer, on the side that faces the camera. */
typedef enum surfsim_cutaway_cut {
    SURFSIM_CUTAWAY_AUTO = 0, /**< a corner; half of a tall or a thin block */
    SURFSIM_CUTAWAY_CORNER = 1,
    SURFSIM_CUTAWAY_X = 2, /**< all beyond a plane of constant x */
    SURFSIM_CUTAWAY_Y = 3,
    SURFSIM_CUTAWAY_NONE = 4
} surfsim_cutaway_cut;

/** A ray-traced view of a wafer. A number that is NaN, the default, is chosen to suit the etch. */
typedef struct surfsim_cutaway_params {
    size_t size;
    int32_t width, height; /**< of a file of its own, 64 to 8192 pixels; default 1600 by 1100 */
    double azimuth_deg;    /**< 0 looks along +y, 90 along -x */
    double elevation_deg;  /**< -90 to 90; below 0 the wafer is shown turned over */
    double at_um[2];       /**< x, y of the point that the cut goes through */
    const char *const *translucent; /**< the materials to draw as glass; default none */
    size_t translucent_count;
    int32_t cut;     /**< a surfsim_cutaway_cut; default auto */
    int32_t quality; /**< 1 to 16: rays and photons grow in proportion; default 1 */
} surfsim_cutaway_params;

SURFSIM_API void surfsim_cutaway_params_init(surfsim_cutaway_params *params, size_t size);

typedef struct surfsim_picture_params {
    size_t size;
    const char *title; /**< optional; ASCII, µ and ° are drawn */
    /** x, y of the point where the two cross-sections meet; NaN (the default): in the etch. */
    double sections_um[2];
    const surfsim_cutaway_params *cutaway; /**< default NULL: the defaults, cut at the sections */
    int32_t cutaway_rows; /**< its height, 100 to 2000 pixels, or 0 to leave it out; default 680 */
    int32_t reserved;     /**< 0 */
} surfsim_picture_params;

SURFSIM_API void surfsim_picture_params_init(surfsim_picture_params *params, size_t size);

/** A float32 TIFF of the field "height": one pixel a cell, first row at y1, NaN in holes. */
SURFSIM_API surfsim_status surfsim_wafer_write_height(surfsim_context *ctx, surfsim_wafer *wafer,
                                                      const char *path);
/** A PNG of a cut-away, the etched faces, cross-sections and a steep wall enlarged. `params` may
 * be NULL. */
SURFSIM_API surfsim_status surfsim_wafer_write_picture(surfsim_context *ctx, surfsim_wafer *wafer,
                                                       const char *path,
                                                       const surfsim_picture_params *params);
/** A PNG of the cut-away alone, with axes, a scale bar and a key. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_wafer_write_cutaway(surfsim_context *ctx, surfsim_wafer *wafer,
                                                       const char *path,
                                                       const surfsim_cutaway_params *params);

#ifdef __cplusplus
}
#endif
#endif
