/* The colour scale of a map. */
#include "io/picture/map_scene.h"
#include "io/report.h"

#include <math.h>

enum {
    THICKNESS_CLASSES = 7
};

/* The round numbers of a decade. */
typedef struct ladder {
    int count;
    double factors[3];
} ladder;

static const ladder ladders[] = {{3, {1, 2, 5}}, {2, {1, 3}}, {1, {1}}};

static double rung_value(const ladder *steps, int rung)
{
    const int decade = (int)floor((double)rung / steps->count);
    return steps->factors[rung - decade * steps->count] * pow(10, decade);
}

/* The lowest rung that is not below `value`, but for rounding. */
static int rung_above(const ladder *steps, double value)
{
    int rung = (int)floor(log10(value)) * steps->count;
    while (rung_value(steps, rung) < value * (1 - 1e-6))
        rung++;
    return rung;
}

static ssio_classes climb(const ladder *steps, double most, int count)
{
    ssio_classes classes = {.count = count < SSIO_MOST_CLASSES ? count : SSIO_MOST_CLASSES};
    for (int i = 0; i < classes.count; i++)
        classes.tops[i] = rung_value(steps, rung_above(steps, most) - (classes.count - 1 - i));
    return classes;
}

static ssio_classes even_classes(double most)
{
    const double step = rung_value(ladders, rung_above(ladders, most / SSIO_MOST_CLASSES));
    ssio_classes classes = {.count = (int)fmin(ceil(most / step - 1e-5), SSIO_MOST_CLASSES)};
    for (int i = 0; i < classes.count; i++)
        classes.tops[i] = (i + 1) * step;
    return classes;
}

/* One deep pond would put all the rest of a flow into the lowest of even classes. */
static ssio_classes thickness_classes(double mean, double most)
{
    return most <= 5 * mean ? even_classes(most) : climb(ladders, most, THICKNESS_CLASSES);
}

static ssio_classes probability_classes(double least, double most)
{
    if (most <= 20 * least)
        return even_classes(most);
    /* The faintest chances share a class, or they would leave no colours for those that matter. */
    least = fmax(least, most * 1e-5);
    const ladder *steps = ladders;
    while (steps->count > 1 &&
           rung_above(steps, most) - rung_above(steps, least) >= SSIO_MOST_CLASSES)
        steps++;
    return climb(steps, most, rung_above(steps, most) - rung_above(steps, least) + 1);
}

ssio_classes ssio_choose_classes(const ssio_map_picture *picture, ssio_cell_bounds bounds)
{
    const int64_t columns = picture->terrain->grid.columns;
    double least = INFINITY, most = 0, sum = 0, count = 0;
    for (int64_t row = bounds.first[1]; row < bounds.end[1]; row++)
        for (int64_t column = bounds.first[0]; column < bounds.end[0]; column++) {
            const double value = ssio_layer_at(picture->layer, (size_t)(row * columns + column));
            if (value > 0) {
                least = fmin(least, value);
                most = fmax(most, value);
                sum += value;
                count++;
            }
        }
    if (most == 0)
        return (ssio_classes){.count = 0};
    most = fmin(fmax(most, 1e-30), 1e30);
    return picture->scale == SSIO_MAP_PROBABILITY ? probability_classes(least, most)
                                                  : thickness_classes(sum / count, most);
}

ssio_colour ssio_class_colour(const ssio_classes *classes, int index)
{
    static const ssio_colour stops[] = {{255, 240, 150}, {254, 204, 84}, {250, 150, 44},
                                        {232, 88, 34},   {186, 32, 48},  {122, 16, 76},
                                        {56, 10, 72}};
    const size_t last = SS_COUNT(stops) - 1;
    if (index == classes->count - 1)
        return stops[last];
    const double position = (double)index * (double)last / (classes->count - 1);
    return ssio_between_stops(stops, SS_COUNT(stops), position);
}
