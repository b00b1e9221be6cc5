/* Where the panels of a wafer's picture go. */
#ifndef SSIO_PICTURE_WAFER_LAYOUT_H
#define SSIO_PICTURE_WAFER_LAYOUT_H

#include "io/picture/wafer_scene.h"

/* In pixels. */
enum {
    PICTURE_WIDTH = 1400,
    LEFT_MARGIN = 84,
    RIGHT_MARGIN = 44,
    COLUMN_GAP = 104,
    FULL_WIDTH = PICTURE_WIDTH - LEFT_MARGIN - RIGHT_MARGIN,
    PANEL_WIDTH = (FULL_WIDTH - COLUMN_GAP) / 2,
    SECOND_COLUMN = LEFT_MARGIN + PANEL_WIDTH + COLUMN_GAP,
    LEAST_FACE_COLUMN = 340 /* holds the heading and the scale bar */
};

typedef struct ssio_picture_layout {
    ssio_chart faces[2];
    int face_count;
    ssio_chart sections[2]; /* by the axis that is constant in each; one left out has no width */
    double z_stretch[2];    /* below 1 where the other axis is stretched */
    bool has_details;
    ssio_chart details[2]; /* of a wall's top and foot */
    ssio_box figures;
    int key_y;
} ssio_picture_layout;

/* The panels move down by `spare_rows`, which stay free below the title. */
ssio_picture_layout ssio_lay_out(const ssio_wafer_scene *scene, int spare_rows);

/* The two details, their outlines on the section, and the figures of the profile. */
surfsim_status ssio_draw_details(ssio_canvas *canvas, const ssio_picture_layout *layout,
                                 const ssio_wafer_scene *scene);

#endif
