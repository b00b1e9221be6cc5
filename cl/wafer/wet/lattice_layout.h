/* Where the diamond lattice lies in the wafer; shared by host and kernels.
 *
 * A site's crystal coordinates are integers, in quarters of the cubic cell. Its lattice coordinates
 * (i, j, k, s) give them as i (0,2,2) + j (0,-2,2) + k (2,0,2) + s (1,1,1), with s 0 or 1. In this
 * basis all 16 neighbours lie within 1 in i, j and k, and on a (100) wafer k is a flat layer.
 *
 * Six borders enclose the sites that etch: the window's sides, and a skin over each face. A site
 * beyond one is a follower: it goes when its source, its image inside, goes. */
#ifndef SS_CL_LATTICE_LAYOUT_H
#define SS_CL_LATTICE_LAYOUT_H

#define BORDER_COUNT 6
/* An atom's type depends on sites up to three bonds, 1.09 cells, away. */
#define FOLLOWER_DEPTH 1.2F
/* Etchable silicon imagined above a flat mask's plane, in cells; see docs/wet-etch.md. */
#define SKIN_DEPTH 3.0F
#define MAX_BURIED_LAYERS 4

typedef struct ss_border {
    float normal[3], bound; /* a site P is beyond the border by normal . P - bound cells */
    int step[3];            /* its image is P + step, */
    int reflects, plane;    /* or, with a {110} mirror, P + (plane - step . P) step */
} ss_border;

typedef struct ss_lattice {
    float x_axis[3], y_axis[3], centre_x, centre_y; /* x = x_axis . P + centre_x, in cells */
    int face[3];                                    /* z = (face . P) z_step + z_origin */
    float z_step, z_origin;
    ss_border borders[BORDER_COUNT]; /* bottom, top, then low and high x, low and high y */
    int periodic;
    int skin_on_bottom, skin_on_top;
    int gap_count; /* buried layers, between these heights in cells */
    float gap_low[MAX_BURIED_LAYERS], gap_high[MAX_BURIED_LAYERS];
    int first_site[3]; /* lattice coordinates at which brick (0, 0, 0) starts */
    int bricks[3];     /* how many bricks there can be along i, j and k */
} ss_lattice;

#endif
