/* Where to cut a mask's openings. Lengths are in cells. */
#ifndef SS_WAFER_PROFILE_CHORD_H
#define SS_WAFER_PROFILE_CHORD_H

#include "wafer/pattern/survey.h"
#include "wafer/profile/line.h"

/* A pattern as ss_pattern_draw gives it. */
typedef struct ss_drawing {
    const ss_grid *grid;
    const int16_t *distance;
} ss_drawing;

/* A line across an opening, from its middle. */
typedef struct ss_chord {
    ss_line line;
    double half_width; /* NaN unless it ends at the film both ways */
} ss_chord;

bool ss_drawing_is_open(const ss_drawing *drawing, const double at[2]);
/* How far a line runs from `from` before the film ends; the longest line if it never does. */
double ss_drawing_film_end(const ss_drawing *drawing, ss_line line, double from);

/* These two take a point in an opening. */
ss_chord ss_chord_along(const ss_drawing *drawing, ss_line line);
ss_chord ss_chord_shortest(const ss_drawing *drawing, const double at[2]);

/* Fills in a chord for each of the survey's cavities. */
surfsim_status ss_chords_choose(const ss_survey *survey, ss_chord *chords);

#endif
