/* The renderer's data; shared by the host and the kernels. Lengths are in the tree's frame, where
 * the scene lies within -1 to 1. Colours are linear, and a white matt surface under an irradiance
 * of 1 has a radiance of 1. */
#ifndef SS_CL_RENDER_LAYOUT_H
#define SS_CL_RENDER_LAYOUT_H

#define RAMP_COLOURS 256
/* The table of sRGB bytes is indexed by the root of the linear value. */
#define SRGB_STEPS 1024

/* Light from the sky and from other surfaces is gathered at up to BLOCK_PROBES points in each block
 * of pixels, one for each surface that shows there, and interpolated between them. */
#define BLOCK_PIXELS 6
#define BLOCK_PROBES 4

/* Without a photon map, what a ray finds where the sky is hidden, over what the sky would give. */
#define FLAT_BOUNCE 0.3f
/* The share of the light that a surface passes on. A dark one passes more than its colour says, as
 * in a photograph whose shadows have been lifted, so that the floor of a deep trench can be seen.
 */
#define LEAST_BOUNCE 0.15f
#define BOUNCE_PER_COLOUR 0.7f

#define MOST_EMITTERS 9

/* Each mesh has two: its own, then that of its caps. */
#define IS_CAP_MATERIAL(index) ((index) % 2 == 1)
typedef struct ss_material {
    float colour[3];
    float gloss, opacity, refractive_index, reflectance;
    unsigned ramp; /* which of the scene's */
} ss_material;

/* One for each triangle of the tree. */
typedef struct ss_finish {
    float flat_normal[3];
    unsigned material;
    float normals[3][3];
    float shades[3];
} ss_finish;

/* The sky's radiance in direction d is sky + sky_tint * dot(sky_lean, d). */
typedef struct ss_lights {
    float to_sun[3], sun[3];
    float sky[3], sky_tint[3], sky_lean[3];
} ss_lights;

typedef struct ss_camera {
    float corner[3];         /* where the ray through the picture's top left corner starts */
    float right[3], down[3]; /* one pixel long */
    float forward[3];
    float pixel_size;
    unsigned width, height, block_columns, block_rows;
    unsigned quality;
} ss_camera;

/* An item of the first two is a block, and of the others a pixel. */
enum ss_picture_pass {
    PASS_PROBES,
    PASS_BLUR,
    PASS_DRAFT,
    PASS_EDGES
};

/* What the draft saw in a pixel, for finding outlines. */
typedef struct ss_mark {
    unsigned region;
    float depth; /* in pixels */
} ss_mark;

typedef struct ss_probe {
    float at[3], normal[3];
    float light[3]; /* over what the open sky would give */
} ss_probe;

typedef struct ss_probe_block {
    unsigned count;
    ss_probe probes[BLOCK_PROBES];
} ss_probe_block;

enum ss_emission {
    EMIT_SKY,
    EMIT_SUN,
    EMIT_EVERY_WAY
};

/* A rectangle, or a point, that photons start from. */
typedef struct ss_emitter {
    float corner[3], sides[2][3], inwards[3];
    unsigned emission;
    float last_share; /* it emits the photons whose lot, from 0 to 1, is below this */
    float power;      /* of each, before the light's colour */
} ss_emitter;

typedef struct ss_photon_source {
    ss_emitter emitters[MOST_EMITTERS];
    ss_lights lights;
    unsigned emitter_count, seed;
    unsigned is_for_picture; /* colours and glass act on photons, in place of the reflectance */
    unsigned mirror_sides;
} ss_photon_source;

#endif
