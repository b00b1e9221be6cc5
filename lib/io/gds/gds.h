/* A GDSII stream file in memory: its cells, and their shapes and references. Coordinates are in
 * the file's database units. */
#ifndef SSIO_GDS_H
#define SSIO_GDS_H

#include "io/mask_file.h"
#include "io/pace.h"

#define GDS_NO_CELL SIZE_MAX

enum {
    GDS_DEEPEST_NESTING = 256,
    GDS_ROUND_END_CHORDS = 32
};

/* The record types that matter here. */
enum {
    GDS_HEADER = 0x00,
    GDS_UNITS = 0x03,
    GDS_ENDLIB = 0x04,
    GDS_BGNSTR = 0x05,
    GDS_STRNAME = 0x06,
    GDS_ENDSTR = 0x07,
    GDS_BOUNDARY = 0x08,
    GDS_PATH = 0x09,
    GDS_SREF = 0x0A,
    GDS_AREF = 0x0B,
    GDS_TEXT = 0x0C,
    GDS_LAYER = 0x0D,
    GDS_DATATYPE = 0x0E,
    GDS_WIDTH = 0x0F,
    GDS_XY = 0x10,
    GDS_ENDEL = 0x11,
    GDS_SNAME = 0x12,
    GDS_COLROW = 0x13,
    GDS_NODE = 0x15,
    GDS_STRANS = 0x1A,
    GDS_MAG = 0x1B,
    GDS_ANGLE = 0x1C,
    GDS_PATHTYPE = 0x21,
    GDS_BOX = 0x2D,
    GDS_BOXTYPE = 0x2E,
    GDS_BGNEXTN = 0x30,
    GDS_ENDEXTN = 0x31
};

/* The values of PATHTYPE. */
enum {
    GDS_FLUSH_ENDS = 0,
    GDS_ROUND_ENDS = 1,
    GDS_SQUARE_ENDS = 2,
    GDS_CUSTOM_ENDS = 4
};

/* The bits of STRANS. */
enum {
    GDS_MIRRORED = 0x8000,
    GDS_ABSOLUTE_MAGNIFICATION = 0x0004,
    GDS_ABSOLUTE_ANGLE = 0x0002
};

/* Points into the file. */
typedef struct gds_name {
    const char *text;
    size_t length;
} gds_name;

typedef struct gds_element {
    size_t offset, xy_offset; /* of its first record, and of its first XY record */
    size_t xy_bytes;          /* from there to the end of its last XY record */
    size_t point_count;
    uint8_t type;
    /* Shapes. */
    uint16_t layer, datatype, path_type;
    int32_t width, extensions[2];
    /* References. */
    uint16_t flags, columns, rows;
    double magnification, angle_deg;
    gds_name name;
    size_t cell;
} gds_element;

typedef struct gds_cell {
    gds_name name;
    size_t offset;
    gds_element *elements; /* within the library's */
    size_t element_count;
    bool referenced;
    bool on_stack, reached, sized; /* for walks over the hierarchy */
    int levels;                    /* of nesting, counting itself; 0 until known */
    double flat_size;              /* vertices and placements on the chosen layer */
} gds_cell;

typedef struct gds_library {
    surfsim_context *ctx;
    ssio_pace *pace;
    const char *path;
    unsigned char *data;
    size_t size;
    double units_per_um;
    gds_cell *cells;
    gds_element *elements;
    size_t cell_count, cell_capacity, element_count, element_capacity;
} gds_library;

/* Fails with a message that starts with the file's name and a place in it. */
#define gds_fail(library, status, offset, format, ...)                                             \
    ssio_fail((library)->ctx, status, "%s, byte %zu: " format, (library)->path, (size_t)(offset),  \
              __VA_ARGS__)

static inline bool gds_is_reference(const gds_element *element)
{
    return element->type == GDS_SREF || element->type == GDS_AREF;
}

/* parse.c */

/* Lists the cells and elements in `data`, leaving out text and nodes. */
surfsim_status ssio_gds_parse(gds_library *library);
/* Gives x and y of each of the element's points. */
void ssio_gds_points(const gds_library *library, const gds_element *element, double *xy);

/* cells.c */

/* A name made fit for a message. */
typedef struct gds_label {
    char text[72];
} gds_label;
gds_label ssio_gds_label(gds_name name);
/* Points references at their cells, and refuses cycles and deep nesting. */
surfsim_status ssio_gds_link(gds_library *library);
/* Finds the named cell or, for NULL, the only top cell. */
surfsim_status ssio_gds_choose_cell(gds_library *library, const char *name, gds_cell **out);

/* layers.c */

/* Drops the elements under `top` that lead to no shape of the chosen layer, and sets flat_size. */
surfsim_status ssio_gds_keep_layer(gds_library *library, gds_cell *top,
                                   const ssio_gds_choice *choice);

/* path.c */

static inline size_t gds_most_path_vertices(const gds_element *path)
{
    return 5 * path->point_count +
           (path->path_type == GDS_ROUND_ENDS ? 2 * GDS_ROUND_END_CHORDS : 0);
}

/* Records of no use may lie among an element's points, and each placement walks over them. */
static inline size_t gds_padding(const gds_element *e)
{
    return (e->xy_bytes - 8 * e->point_count) / 32;
}

/* What one placement of a shape costs, in vertices. */
static inline size_t gds_shape_size(const gds_element *e)
{
    return (e->type == GDS_PATH ? gds_most_path_vertices(e) : e->point_count) + gds_padding(e);
}

/* Writes the polygon that a path covers, and returns its number of vertices, which may be 0. It
 * alters `spine`, the path's points, which has room for one more. */
size_t ssio_gds_path_outline(const gds_element *path, double magnification, double *spine,
                             double *xy);

/* flatten.c */

surfsim_status ssio_gds_flatten(const gds_library *library, const gds_cell *top, ssio_shapes *out);

#endif
