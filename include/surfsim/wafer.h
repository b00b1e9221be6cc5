/* A silicon wafer, and the process steps that act on it.
 *
 * x and y are the layout's, in µm. The top face starts at z = 0 and the wafer lies below it. */
#ifndef SURFSIM_WAFER_H
#define SURFSIM_WAFER_H

#include <surfsim/context.h>
#include <surfsim/etchant.h>
#include <surfsim/field.h>
#include <surfsim/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_wafer surfsim_wafer;

typedef enum surfsim_side {
    SURFSIM_SIDE_TOP = 1,
    SURFSIM_SIDE_BOTTOM = 2,
    SURFSIM_SIDE_BOTH = 3
} surfsim_side;

/** What lies beyond the window. */
typedef enum surfsim_boundary {
    SURFSIM_BOUNDARY_MIRROR = 0,
    SURFSIM_BOUNDARY_PERIODIC = 1
} surfsim_boundary;

/** What a mask's shapes stand for. */
typedef enum surfsim_drawn {
    SURFSIM_DRAWN_OPEN = 0,
    SURFSIM_DRAWN_COVERED = 1
} surfsim_drawn;

typedef enum surfsim_etch_until {
    SURFSIM_UNTIL_TIME = 0,
    SURFSIM_UNTIL_DEPTH = 1,  /**< for as long as an open floor takes to sink by `depth_um` */
    SURFSIM_UNTIL_THROUGH = 2 /**< until the first hole opens, or reaches a buried layer */
} surfsim_etch_until;

typedef enum surfsim_stepping {
    SURFSIM_STEPPING_CONSTANT = 0, /**< constant steps that hand their overshoot on */
    SURFSIM_STEPPING_EXACT = 1     /**< each step ends at the next removal; far slower */
} surfsim_stepping;

/** A layer inside the wafer, as in SOI. This struct never grows. */
typedef struct surfsim_buried_layer {
    const char *material;
    double depth_um; /**< of its upper face */
    double thickness_um;
} surfsim_buried_layer;

/** Polygons that may overlap; each is filled by the nonzero rule. This struct never grows. */
typedef struct surfsim_polygons {
    const double *xy_um;         /**< x, y of every vertex, one polygon after another */
    const size_t *vertex_counts; /**< for each polygon */
    size_t count;
} surfsim_polygons;

typedef struct surfsim_wafer_params {
    size_t size;
    int32_t orientation[3]; /**< Miller indices of the top face; default (1 0 0) */
    int32_t sides;          /**< a surfsim_boundary; default mirror */
    double x_axis[3]; /**< crystal direction of the layout's x; default 0 0 0: along the flat */
    /** x0, y0, x1, y1; required. x1 and y1 move to the nearest whole cell. With y1 equal to y0, or
     * x1 to x0, the wafer is a slice along that line, 2 cells across at any resolution. */
    double window_um[4];
    double thickness_um;  /**< default 525 */
    double resolution_um; /**< the edge of a cell; default 0: a few seconds' worth */
    const surfsim_buried_layer *layers;
    size_t layer_count;
} surfsim_wafer_params;

typedef struct surfsim_mask_params {
    size_t size;
    surfsim_polygons shapes; /**< as seen from the top, on either face */
    const char *material;    /**< any name but "silicon"; default "nitride" */
    double thickness_um;     /**< default 0.2 */
    double rotate_deg;       /**< anticlockwise about the window's centre */
    double offset_um[2];     /**< applied after the rotation */
    double bias_um;          /**< grows the shapes by this much on every side */
    int32_t drawn;           /**< a surfsim_drawn; default open */
    int32_t side;            /**< a surfsim_side; default top */
} surfsim_mask_params;

typedef struct surfsim_deposit_params {
    size_t size;
    const char *material; /**< any name but "silicon"; default "oxide" */
    double thickness_um;  /**< default 0.2 */
    int32_t side;         /**< a surfsim_side; default top */
    int32_t reserved;     /**< 0 */
} surfsim_deposit_params;

typedef struct surfsim_wet_etch_params {
    size_t size;
    const surfsim_etchant *etchant; /**< required; needed only during the call */
    double time_s;                  /**< for SURFSIM_UNTIL_TIME */
    double depth_um;                /**< for SURFSIM_UNTIL_DEPTH */
    double pause_every_s; /**< returns SURFSIM_PAUSED after each such stretch; default 0: never */
    int32_t until;        /**< a surfsim_etch_until; default time */
    int32_t side;         /**< a surfsim_side; default top. The other face is sealed */
    int32_t stepping;     /**< a surfsim_stepping; default constant */
    int32_t reserved;     /**< 0 */
} surfsim_wet_etch_params;

typedef struct surfsim_wafer_info {
    size_t size;
    int32_t orientation[3];
    int32_t sides;
    double x_axis[3];
    double window_um[4];
    double thickness_um;
    double resolution_um;
    int64_t cells[2];   /**< across the window */
    size_t layer_count; /**< bodies of silicon, then buried layers, then films in their order */
    size_t field_count;
    uint64_t process_steps; /**< begun so far */
} surfsim_wafer_info;

typedef struct surfsim_layer_info {
    size_t size;
    char material[64];
    double thickness_um; /**< as made */
    /** What the wet etches so far would have taken off an oxide film, which the simulation treats
     * as ideal. 0 for silicon and nitride; NaN where the material's rate is unknown. */
    double consumed_um;
    int32_t side;   /**< the face that a film was put on; 0 for the others */
    int32_t buried; /**< nonzero for a buried layer */
    /** How thick probes and meshes show it: more than `thickness_um` if cells cannot hold that. */
    double stored_um;
} surfsim_layer_info;

/** The latest wet etch, finished or not. */
typedef struct surfsim_wet_etch_report {
    size_t size;
    double time_s; /**< process time so far */
    uint64_t time_steps;
    uint64_t atoms_removed;
    uint64_t surface_atoms; /**< when the etch began */
    int32_t finished;
    int32_t through; /**< nonzero if SURFSIM_UNTIL_THROUGH was asked for and reached */
} surfsim_wet_etch_report;

/** One connected opening of a mask, and what has been etched under it. */
typedef struct surfsim_opening {
    size_t size;
    uint64_t step;       /**< the step that made the mask, counting from 1 */
    double bounds_um[4]; /**< x0, y0, x1, y1 of the opening */
    double area_um2;
    double depth_um;         /**< of the deepest point, from the original face */
    double floor_size_um[2]; /**< extent in x and y of the floor, or of the hole if through */
    double underetch_um;     /**< the median along the opening's edge */
    double max_underetch_um; /**< the largest, as at a convex corner */
    int32_t side;            /**< top or bottom */
    int32_t through;
} surfsim_opening;

/** A piece of silicon that has parted from the wafer. It stays where it was. */
typedef struct surfsim_piece {
    size_t size;
    double bounds_um[6]; /**< x0, y0, z0, x1, y1, z1 */
    double volume_um3;
    int32_t held; /**< nonzero if a film or buried layer still joins it to the wafer */
    int32_t reserved;
} surfsim_piece;

/** These receive results one by one; the struct is valid during the call. */
typedef void surfsim_opening_fn(void *user, const surfsim_opening *opening);
typedef void surfsim_piece_fn(void *user, const surfsim_piece *piece);

SURFSIM_API void surfsim_wafer_params_init(surfsim_wafer_params *params, size_t size);
SURFSIM_API void surfsim_mask_params_init(surfsim_mask_params *params, size_t size);
SURFSIM_API void surfsim_deposit_params_init(surfsim_deposit_params *params, size_t size);
SURFSIM_API void surfsim_wet_etch_params_init(surfsim_wet_etch_params *params, size_t size);

SURFSIM_API surfsim_status surfsim_wafer_create(surfsim_context *ctx,
                                                const surfsim_wafer_params *params,
                                                surfsim_wafer **out);
SURFSIM_API void surfsim_wafer_destroy(surfsim_wafer *wafer);

/* Process steps. A step that fails leaves the wafer as it was. */

/** Coats the face as it now is, then opens the film by vertical projection. */
SURFSIM_API surfsim_status surfsim_wafer_mask(surfsim_wafer *wafer,
                                              const surfsim_mask_params *params);
/** Coats all that can be reached from `side` with an even film. Where the film closes a neck, what
 * lies behind gets no more, and stays a sealed void. */
SURFSIM_API surfsim_status surfsim_wafer_deposit(surfsim_wafer *wafer,
                                                 const surfsim_deposit_params *params);
/** Removes every film of this material. */
SURFSIM_API surfsim_status surfsim_wafer_strip(surfsim_wafer *wafer, const char *material);
/** Etches the bare silicon that can be reached from `side`. After SURFSIM_PAUSED or
 * SURFSIM_CANCELLED the wafer shows the shape reached, and can be read, saved or resumed; another
 * step ends the etch there. */
SURFSIM_API surfsim_status surfsim_wafer_wet_etch(surfsim_wafer *wafer,
                                                  const surfsim_wet_etch_params *params);
/** Goes on with a paused or cancelled step, to the same bits as an unbroken one. */
SURFSIM_API surfsim_status surfsim_wafer_resume(surfsim_wafer *wafer);
/** Moves the wafer to cells of another size, for the steps that follow. Not itself a step. */
SURFSIM_API surfsim_status surfsim_wafer_set_resolution(surfsim_wafer *wafer, double resolution_um);

/* Reading the wafer. */

SURFSIM_API surfsim_status surfsim_wafer_describe(const surfsim_wafer *wafer,
                                                  surfsim_wafer_info *out);
SURFSIM_API surfsim_status surfsim_wafer_layer(const surfsim_wafer *wafer, size_t index,
                                               surfsim_layer_info *out);
SURFSIM_API void surfsim_wafer_wet_etch_report(const surfsim_wafer *wafer,
                                               surfsim_wet_etch_report *out);

/** The fields are:
 * - "height", "bottom_height": derived, float32. The z in µm of the highest and of the lowest
 *   silicon over each cell, NaN where there is none. Row 0 is at y0.
 * - "layerN.index", "layerN.bricks": stored. Layer N's signed distance; see docs/wafer.md. */
SURFSIM_API surfsim_status surfsim_wafer_field(const surfsim_wafer *wafer, size_t index,
                                               surfsim_field_info *out);
SURFSIM_API surfsim_status surfsim_wafer_map(surfsim_wafer *wafer, const char *name,
                                             surfsim_view *out);
SURFSIM_API void surfsim_wafer_unmap(surfsim_wafer *wafer, surfsim_view *view);
SURFSIM_API surfsim_fields *surfsim_wafer_fields(surfsim_wafer *wafer);

/** For each point (x, y, z in µm), the index of the layer that holds it, or -1. */
SURFSIM_API surfsim_status surfsim_wafer_probe(surfsim_wafer *wafer, const double *xyz_um,
                                               size_t count, int32_t *layers);
/** Measures the openings of every mask so far, stripped ones too. */
SURFSIM_API surfsim_status surfsim_wafer_openings(surfsim_wafer *wafer, surfsim_opening_fn *visit,
                                                  void *user);
/** Lists the loose pieces, largest first. */
SURFSIM_API surfsim_status surfsim_wafer_pieces(surfsim_wafer *wafer, surfsim_piece_fn *visit,
                                                void *user);
/** A watertight mesh in µm of one material, such as "silicon". `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_wafer_mesh(surfsim_wafer *wafer, const char *material,
                                              const surfsim_mesh_params *params,
                                              surfsim_mesh **out);

SURFSIM_API surfsim_status surfsim_wafer_save(surfsim_wafer *wafer, surfsim_write_fn *write,
                                              void *user);
SURFSIM_API surfsim_status surfsim_wafer_load(surfsim_context *ctx, surfsim_read_fn *read,
                                              void *user, surfsim_wafer **out);

#ifdef __cplusplus
}
#endif
#endif
