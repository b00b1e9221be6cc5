/* Lettering in a built-in stroke font, so that pictures need no font file. */
#ifndef SSIO_PICTURE_FONT_H
#define SSIO_PICTURE_FONT_H

#include "io/picture/canvas.h"

typedef enum ssio_align {
    SSIO_ALIGN_LEFT,
    SSIO_ALIGN_CENTRE,
    SSIO_ALIGN_RIGHT
} ssio_align;

typedef struct ssio_text_style {
    double capital_height, stroke_width; /* in pixels */
    ssio_colour colour;
} ssio_text_style;

#define SSIO_TITLE_STYLE ((ssio_text_style){21, 2.7, SSIO_INK})
#define SSIO_HEADING_STYLE ((ssio_text_style){14, 2, SSIO_INK})
#define SSIO_LABEL_STYLE ((ssio_text_style){12.6, 1.5, SSIO_FAINT_INK})

/* `text` is UTF-8; a character that the font lacks is drawn as a box. */
double ssio_text_width(const char *text, ssio_text_style style);
/* `y` is the middle of a capital letter. */
void ssio_draw_text(ssio_canvas *canvas, double x, double y, ssio_align align,
                    ssio_text_style style, const char *text);

#endif
