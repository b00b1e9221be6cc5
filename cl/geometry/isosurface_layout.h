/* What the iso-surface kernels and the host exchange.
 *
 * The samples lie on a grid, which is cut into blocks of 8 x 8 x 8 cubes. Neighbouring blocks share
 * a layer of samples. Within a block, samples are numbered with x fastest. */
#ifndef SS_CL_ISOSURFACE_LAYOUT_H
#define SS_CL_ISOSURFACE_LAYOUT_H

#define ISO_BLOCK_CUBES 8
#define ISO_BLOCK_EDGE 9
#define ISO_BLOCK_SAMPLES 729

/* The table has a case for each set of a cube's corners that are inside; corner x + 2 y + 4 z is a
 * bit. A case is a count of triangles, then three cube edges for each. */
#define ISO_CASE_COUNT 256
#define ISO_CASE_BYTES 16
#define ISO_CUBE_EDGE(low_corner, axis) ((low_corner) << 2 | (axis))

/* A triangle's corner is a word: a site in the low half, and in the high half how far along the
 * site's edge it lies. A site is the edge that leaves a sample along an axis, or the sample. */
#define ISO_ON_SAMPLE 3
#define ISO_SITE(sample, axis) ((sample) << 2 | (axis))
#define ISO_SITE_COUNT (4 * ISO_BLOCK_SAMPLES)
#define ISO_WHOLE_EDGE 65536

#endif
