/* A DXF file in memory: its tags, grouped into entities and blocks. */
#ifndef SSIO_DXF_H
#define SSIO_DXF_H

#include "io/mask_file.h"
#include "io/pace.h"

#include <iconv.h>

enum {
    DXF_DEEPEST_NESTING = 256,
    DXF_MOST_VERTICES = 1 << 24,
    DXF_LEAST_CHORDS = 64, /* in a full turn */
    DXF_NAME_BYTES = 1024
};

/* The group codes that mean the same in most entities. A point's y has the code of its x + 10. */
enum {
    DXF_TYPE = 0,
    DXF_NAME = 2,
    DXF_LAYER = 8,
    DXF_VARIABLE = 9,
    DXF_POINT = 10,
    DXF_SECOND_POINT = 11,
    DXF_RADIUS = 40,
    DXF_BULGE = 42,
    DXF_START_ANGLE = 50,
    DXF_END_ANGLE = 51,
    DXF_FLAGS = 70,
    DXF_NORMAL = 210
};

typedef struct dxf_tag {
    union {
        const char *text;
        double number; /* NaN if the file has something else here */
    };
    uint32_t place; /* the line of the value or, in a binary file, the byte */
    int32_t code;
} dxf_tag;

typedef struct dxf_tags {
    const dxf_tag *first, *end;
} dxf_tags;

typedef struct dxf_entity {
    dxf_tags tags;           /* starting with its type */
    const dxf_tag *tail_end; /* a POLYLINE's vertices lie between tags.end and this */
    struct dxf_block *block; /* that an INSERT places */
    bool is_on_zero, is_on_chosen;
} dxf_entity;

typedef struct dxf_block {
    const char *name;
    dxf_tags tags;
    size_t first, count; /* among the drawing's entities */
    bool on_stack, is_sized;
    bool has_shapes_on_zero; /* which take the layer of the INSERT */
    int levels;              /* of nesting, counting itself; 0 until known */
    double flat_size[2];     /* vertices and placements; [1] if placed on the chosen layer */
    /* Likewise: the vertices that it was last counted to need, and at what stretch. */
    struct dxf_count {
        double stretch[3];
        size_t vertices;
    } counts[2];
} dxf_block;

/* Entities that were left out, for one warning about them all. */
typedef struct dxf_tally {
    size_t count;
    uint32_t first_place;
} dxf_tally;

static inline void dxf_note(dxf_tally *tally, uint32_t place)
{
    if (tally->count++ == 0)
        tally->first_place = place;
}

typedef struct dxf_drawing {
    surfsim_context *ctx;
    ssio_pace *pace;
    const char *path;
    unsigned char *data;
    bool is_binary;
    dxf_tag *tags;
    dxf_entity *entities;
    dxf_block *blocks; /* sorted by name */
    size_t tag_count, tag_capacity, entity_count, entity_capacity, block_count, block_capacity;
    dxf_block model; /* the ENTITIES section */

    const dxf_tag *units;  /* the value of $INSUNITS, or NULL */
    const char *code_page; /* likewise of $DWGCODEPAGE */
    bool is_from_klayout;
    iconv_t converters[2]; /* to UTF-8: from UTF-8 itself, and from the code page */
    int converter_count;

    dxf_tally annotations, without_area;
    uint64_t search_steps; /* spent on joining and nesting outlines */
    uint64_t paced_search_steps;
} dxf_drawing;

static inline const char *dxf_place_word(const dxf_drawing *drawing)
{
    return drawing->is_binary ? "byte" : "line";
}

/* These start the message with the file's name and a place in it. */
#define dxf_fail_as(status, drawing, place, format, ...)                                           \
    ssio_fail((drawing)->ctx, status, "%s, %s %lu: " format, (drawing)->path,                      \
              dxf_place_word(drawing), (unsigned long)(place), __VA_ARGS__)
#define dxf_fail(...) dxf_fail_as(SURFSIM_ERR_ARGUMENT, __VA_ARGS__)

/* tags.c */

/* Reads the file, text or binary, into tags. Comments and extended data are left out. */
surfsim_status ssio_dxf_read_tags(dxf_drawing *drawing);
bool ssio_dxf_is_number(int32_t code);
/* The first tag with the code, or tags.end. */
const dxf_tag *ssio_dxf_find(dxf_tags tags, int32_t code);
double ssio_dxf_number(dxf_tags tags, int32_t code, double absent);
/* Clamped to what an int holds. */
int ssio_dxf_integer(dxf_tags tags, int32_t code, int absent);
const char *ssio_dxf_text(dxf_tags tags, int32_t code, const char *absent);
/* Takes from `rest` the next run of tags that starts with the code. False if there is none. */
bool ssio_dxf_next_run(dxf_tags *rest, int32_t code, dxf_tags *run);

/* names.c */

typedef struct dxf_name {
    char text[DXF_NAME_BYTES];
} dxf_name;
surfsim_status ssio_dxf_open_converters(dxf_drawing *drawing);
void ssio_dxf_close_converters(dxf_drawing *drawing);
/* A name as its author saw it, in UTF-8 and without control characters. */
dxf_name ssio_dxf_name(const dxf_drawing *drawing, const char *raw);

/* sections.c */

/* Reads the header, and lists the blocks and the entities that model space shows. */
surfsim_status ssio_dxf_read_sections(dxf_drawing *drawing);
/* NULL if there is no such block. */
dxf_block *ssio_dxf_find_block(const dxf_drawing *drawing, const char *raw_name);
/* The named block or, for NULL, model space. */
surfsim_status ssio_dxf_choose_block(dxf_drawing *drawing, const char *name, dxf_block **out);

/* layers.c */

/* Text, dimensions and the like, which are no part of a mask. */
bool ssio_dxf_is_annotation(const dxf_entity *entity);
/* Points the INSERTs under `top` at their blocks, drops what cannot reach the layer (NULL: the only
 * one), and refuses what would be too large. `*zero_is_chosen` is for the entities of `top`. */
surfsim_status ssio_dxf_keep_layer(dxf_drawing *drawing, dxf_block *top, const char *layer,
                                   bool *zero_is_chosen);
/* The columns and rows of an INSERT. */
void ssio_dxf_array_size(const dxf_entity *insert, int size[2]);

static inline bool dxf_is_chosen(const dxf_entity *entity, bool zero_is_chosen)
{
    return entity->is_on_zero ? zero_is_chosen : entity->is_on_chosen;
}

#endif
