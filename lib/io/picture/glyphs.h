/* The outlines of the stroke font. */
#ifndef SSIO_PICTURE_GLYPHS_H
#define SSIO_PICTURE_GLYPHS_H

enum {
    SSIO_GLYPH_CAPITAL_HEIGHT = 14
};

/* In `path`, "x y" draws to a point, "o x y rx ry from to" draws along an ellipse between two
 * angles in degrees, and ";" lifts the pen. y is up from the baseline; small letters reach 10. */
typedef struct ssio_glyph {
    const char *character; /* UTF-8 */
    double width;
    const char *path;
} ssio_glyph;

/* The glyph of the character that starts `text`, or a box. */
const ssio_glyph *ssio_find_glyph(const char *text);

#endif
