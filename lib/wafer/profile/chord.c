/* An opening is cut where the largest circle fits between two edges that face each other. The
 * candidates are the chords that leave its edges at right angles. */
#include "wafer/profile/chord.h"

#include "core/error.h"

#include <stdlib.h>

/* A circle at a bend or a crossing is up to twice as wide as the channels that meet there, but
 * no cut through it is square to a wall. Such a circle counts for this share of its radius. */
#define JUNCTION_WORTH 0.4
/* Radii that differ by less are the same. */
#define RADIUS_NOISE 0.05

enum {
    CLEARANCE_RAYS = 16,
    COARSE_DIRECTIONS = 36
};

typedef struct drawn_line {
    const ss_drawing *drawing;
    ss_line line;
    double sign; /* 1 to stop at the film, -1 to stop at an opening */
} drawn_line;

static double drawn_distance(const void *user, double position)
{
    const drawn_line *drawn = user;
    const ss_grid *grid = drawn->drawing->grid;
    const ss_stencil stencil = ss_stencil_at(grid, &drawn->line, position);
    double sum = 0;
    for (int n = 0; n < 4; n++)
        sum += stencil.weights[n] *
               drawn->drawing->distance[(size_t)stencil.j[n / 2] * grid->nx + stencil.i[n % 2]];
    return drawn->sign * sum / DISTANCE_ONE;
}

static double to_film(const ss_drawing *drawing, ss_line line, double limit)
{
    return ss_march(drawn_distance, &(drawn_line){drawing, line, 1}, 0, limit);
}

bool ss_drawing_is_open(const ss_drawing *drawing, const double at[2])
{
    return drawn_distance(&(drawn_line){drawing, {{at[0], at[1]}, {1, 0}}, 1}, 0) > 0;
}

double ss_drawing_film_end(const ss_drawing *drawing, ss_line line, double from)
{
    const double longest = ss_longest_line(drawing->grid);
    return fmin(ss_march(drawn_distance, &(drawn_line){drawing, line, -1}, from + 0.5, longest),
                longest);
}

ss_chord ss_chord_along(const ss_drawing *drawing, ss_line line)
{
    const double longest = ss_longest_line(drawing->grid);
    const double ahead = to_film(drawing, line, longest);
    const double behind = to_film(drawing, ss_line_reversed(line), longest);
    if (isnan(ahead + behind))
        return (ss_chord){line, NAN};
    return (ss_chord){ss_line_moved(line, (ahead - behind) / 2), (ahead + behind) / 2};
}

static ss_line line_at_angle(const double at[2], double angle)
{
    return (ss_line){{at[0], at[1]}, {cos(angle), sin(angle)}};
}

ss_chord ss_chord_shortest(const ss_drawing *drawing, const double at[2])
{
    ss_chord best = ss_chord_along(drawing, line_at_angle(at, 0));
    double best_angle = 0, step = SS_PI / COARSE_DIRECTIONS;
    for (int round = 0, each_way = COARSE_DIRECTIONS / 2; round < 3; round++) {
        const double middle = best_angle;
        for (int n = -each_way; n <= each_way; n++) {
            const ss_chord chord = ss_chord_along(drawing, line_at_angle(at, middle + n * step));
            if (chord.half_width < fmin(best.half_width, INFINITY) - 1e-4) {
                best = chord;
                best_angle = middle + n * step;
            }
        }
        each_way = 4;
        step /= 5;
    }
    return best;
}

typedef struct candidate {
    ss_chord chord;
    double worth; /* the radius of the circle at its middle, marked down at a junction */
    bool is_diameter;
} candidate;

static ss_line turned_left(ss_line line)
{
    return (ss_line){{line.at[0], line.at[1]}, {-line.along[1], line.along[0]}};
}

static ss_line moved_to(ss_line line, ss_line place)
{
    return (ss_line){{place.at[0], place.at[1]}, {line.along[0], line.along[1]}};
}

/* Whether the chords beside one are as long, so that it ends on neither a slant nor a corner. */
static bool joins_facing_edges(const ss_drawing *drawing, const ss_chord *chord)
{
    double halves[2];
    for (int n = 0; n < 2; n++) {
        const ss_line beside = ss_line_moved(turned_left(chord->line), n ? 1 : -1);
        halves[n] = ss_chord_along(drawing, moved_to(chord->line, beside)).half_width;
    }
    return fabs(halves[0] - halves[1]) < 0.1 && halves[0] < chord->half_width + 0.25;
}

/* Takes the chord through `line` if it is worth more than `least`. */
static void offer(const ss_drawing *drawing, ss_line line, double least, candidate *best)
{
    const ss_chord chord = ss_chord_along(drawing, line);
    if (!(chord.half_width > least))
        return;
    const double angle = atan2(line.along[1], line.along[0]);
    double radius = chord.half_width;
    for (int ray = 1; ray < CLEARANCE_RAYS && radius > least; ray++) {
        const ss_line spoke =
            line_at_angle(chord.line.at, angle + 2 * SS_PI * ray / CLEARANCE_RAYS);
        radius = fmin(radius, to_film(drawing, spoke, radius));
    }
    const bool is_diameter =
        radius > 0.97 * chord.half_width - RADIUS_NOISE && joins_facing_edges(drawing, &chord);
    const double worth = is_diameter ? radius : JUNCTION_WORTH * radius;
    if (worth > least)
        *best = (candidate){chord, worth, is_diameter};
}

/* The opening that a point lies in, counting from 1; or 0. */
static int32_t owner_at(const ss_survey *survey, const double at[2])
{
    const size_t index =
        ss_survey_index(survey, (ss_cell){(int32_t)floor(at[0]), (int32_t)floor(at[1])});
    return survey->distance[index] > 0 ? survey->owners[index] : 0;
}

static void offer_segment(const ss_survey *survey, const ss_segment *segment, candidate *best)
{
    static const double shares[] = {0.5, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625};
    const ss_drawing drawing = {survey->grid, survey->distance};
    double u[2];
    const double length = ss_segment_direction(segment, u), left = survey->shapes_are_film ? -1 : 1;
    for (size_t n = 0; n < (length < 8 ? 1 : SS_COUNT(shares)); n++) {
        const double along = shares[n] * length;
        const ss_line edge = {{segment->from[0] + along * u[0], segment->from[1] + along * u[1]},
                              {-left * u[1], left * u[0]}};
        const ss_line inside = ss_line_moved(edge, 0.75);
        const int32_t owner = owner_at(survey, inside.at);
        if (owner > 0)
            offer(&drawing, inside, best[owner - 1].worth + RADIUS_NOISE, &best[owner - 1]);
    }
}

/* Slides a chord to the middle of the opening's length, if it is as good there. A side of the
 * window may have split the edge that the chord came from. */
static void centre(const ss_drawing *drawing, candidate *best)
{
    const ss_chord lengthwise = ss_chord_along(drawing, turned_left(best->chord.line));
    offer(drawing, moved_to(best->chord.line, lengthwise.line), best->worth - RADIUS_NOISE, best);
}

static ss_chord settle(const ss_drawing *drawing, const ss_cell *cell, candidate *best)
{
    if (best->worth == 0)
        return ss_chord_shortest(drawing, (double[]){cell->i + 0.5, cell->j + 0.5});
    centre(drawing, best);
    return best->is_diameter ? best->chord : ss_chord_shortest(drawing, best->chord.line.at);
}

static surfsim_status choose(const ss_survey *survey, candidate *best, ss_chord *chords)
{
    const ss_drawing drawing = {survey->grid, survey->distance};
    for (size_t n = 0; n < survey->outline.count; n++) {
        SS_ALLOW_CANCEL_EVERY(survey->ctx, n, SS_SLOW_TURNS);
        offer_segment(survey, &survey->outline.segments[n], best);
    }
    /* The survey lists the open cells first, one opening after another. */
    const ss_cell *cell = survey->cells;
    for (size_t n = 0; n < survey->count; n++) {
        SS_ALLOW_CANCEL_EVERY(survey->ctx, n, SS_SLOW_TURNS / 16);
        while (survey->owners[ss_survey_index(survey, *cell)] != (int32_t)n + 1)
            cell++;
        chords[n] = settle(&drawing, cell, &best[n]);
    }
    return SURFSIM_OK;
}

surfsim_status ss_chords_choose(const ss_survey *survey, ss_chord *chords)
{
    candidate *best;
    SS_TRY(SS_ALLOC(survey->ctx, best, survey->count));
    const surfsim_status status = choose(survey, best, chords);
    free(best);
    return status;
}
