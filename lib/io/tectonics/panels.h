/* The colours and the legends of the panels in a picture of a tectonic model. */
#ifndef SSIO_TECTONICS_PANELS_H
#define SSIO_TECTONICS_PANELS_H

#include "io/tectonics/paint.h"

enum {
    SSIO_SAMPLES_PER_PIXEL = 2 /* along each axis */
};

typedef enum ssio_panel_kind {
    SSIO_PANEL_BLOCK,
    SSIO_PANEL_STRAIN,
    SSIO_PANEL_ROCKS,
    SSIO_PANEL_HEIGHT
} ssio_panel_kind;

typedef struct ssio_panel_scales {
    double most_strain;
    double height_m[2];
    double isotherm_step_k; /* they lie at its multiples in °C; 0 for none */
} ssio_panel_scales;

/* `box` has a pixel for each square of the sheet's samples. */
void ssio_draw_panel(ssio_canvas *canvas, ssio_box box, const ssio_sheet *sheet,
                     ssio_panel_kind kind, const ssio_panel_scales *scales);

/* Each ends at `right`, and has its middle at `y`. */
void ssio_draw_strain_legend(ssio_canvas *canvas, int right, int y,
                             const ssio_panel_scales *scales);
void ssio_draw_height_legend(ssio_canvas *canvas, int right, int y,
                             const ssio_panel_scales *scales);
/* Gives the x at which the next may start. */
int ssio_draw_rock_legend(ssio_canvas *canvas, int left, int y, uint32_t rock, const char *name);

#endif
