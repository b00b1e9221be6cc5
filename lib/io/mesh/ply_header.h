/* What the header of a PLY file says of its body. */
#ifndef SSIO_MESH_PLY_HEADER_H
#define SSIO_MESH_PLY_HEADER_H

#include "io/mesh/cursor.h"

enum {
    SSIO_PLY_MOST_ELEMENTS = 32,
    SSIO_PLY_MOST_PROPERTIES = 512
};

typedef enum ssio_ply_format {
    SSIO_PLY_UNSTATED,
    SSIO_PLY_TEXT,
    SSIO_PLY_LITTLE_ENDIAN,
    SSIO_PLY_BIG_ENDIAN
} ssio_ply_format;

/* 0 to 5 are x, y, z, nx, ny and nz of a vertex. */
enum {
    SSIO_PLY_UNUSED = 6,
    SSIO_PLY_POLYGON,
    SSIO_PLY_STRIPS
};

typedef struct ssio_ply_type {
    char kind; /* 'i', 'u' or 'f' */
    uint8_t bytes;
} ssio_ply_type;

typedef struct ssio_ply_property {
    ssio_ply_type type, length_type; /* the second has no bytes unless this is a list */
    uint8_t role;
} ssio_ply_property;

typedef struct ssio_ply_element {
    ssio_quote name;
    uint64_t count;
    size_t first_property, property_count;
    unsigned roles; /* a bit for each that a property has */
} ssio_ply_element;

typedef struct ssio_ply_header {
    ssio_ply_format format;
    bool has_dos_lines;
    ssio_cursor body;
    size_t element_count, property_count;
    ssio_ply_element elements[SSIO_PLY_MOST_ELEMENTS];
    ssio_ply_property properties[SSIO_PLY_MOST_PROPERTIES];
    const ssio_ply_element *vertices;
} ssio_ply_header;

/* Refuses counts that the rest of the file is too short for. */
surfsim_status ssio_ply_read_header(const ssio_soup *soup, const char *data, size_t size,
                                    ssio_ply_header *header);

#endif
