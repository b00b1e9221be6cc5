/* Paints a map: shaded relief, the layer over it, and the edge of a mapped flow. */
#include "io/picture/map_scene.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>

/* The window in square blocks of cells, each at least a pixel wide. */
typedef struct block {
    float light;        /* 0 on level ground, above 0 facing the sun; NaN without data */
    int8_t class_index; /* of its greatest value, so that a thin flow stays in sight; -1: none */
    bool is_mapped;
} block;

typedef struct block_grid {
    block *blocks;
    int64_t side, counts[2];
    double per_pixel[2];
    float mean_light, gain; /* these bring out gentle relief, and that of a shaded flank */
} block_grid;

static double height_or(const surfsim_terrain *grid, int64_t column, int64_t row, double otherwise)
{
    if (column < 0 || row < 0 || column >= grid->columns || row >= grid->rows)
        return otherwise;
    const double height_m = grid->height_m[row * grid->columns + column];
    return isnan(height_m) ? otherwise : height_m;
}

/* The sun stands in the north-west, 45° high. */
static float light_at(const surfsim_terrain *grid, int64_t column, int64_t row, int64_t reach)
{
    const double here = height_or(grid, column, row, NAN);
    double slopes[2];
    for (int64_t axis = 0; axis < 2; axis++) {
        const int64_t dx = axis == 0 ? reach : 0, dy = reach - dx;
        const double after = height_or(grid, column + dx, row + dy, NAN);
        const double before = height_or(grid, column - dx, row - dy, 2 * here - after);
        const double rise = isnan(after) ? 2 * (here - before) : after - before;
        slopes[axis] = isnan(rise) ? 0 : rise / (2 * (double)reach * grid->cell_m);
    }
    const double level = sqrt(0.5),
                 length = sqrt(1 + slopes[0] * slopes[0] + slopes[1] * slopes[1]);
    return isnan(here) ? NAN : (float)((level + (slopes[0] + slopes[1]) / 2) / length - level);
}

static int8_t class_of(const ssio_classes *classes, double value)
{
    int8_t index = 0;
    while (index + 1 < classes->count && value > classes->tops[index] * (1 + 1e-6))
        index++;
    return index;
}

static block sum_up_block(const ssio_map_scene *scene, int64_t column, int64_t row, int64_t side)
{
    const ssio_map_picture *picture = scene->picture;
    const surfsim_terrain *grid = &picture->terrain->grid;
    block sum = {.light = light_at(grid, column, row, side), .class_index = -1};
    double most = 0;
    for (int64_t j = row; j < row + side && j < scene->window.end[1]; j++)
        for (int64_t i = column; i < column + side && i < scene->window.end[0]; i++) {
            const size_t cell = (size_t)(j * grid->columns + i);
            const double value = ssio_layer_at(picture->layer, cell);
            most = value > most ? value : most;
            sum.is_mapped |= picture->mapped && picture->mapped[cell];
        }
    if (most > 0)
        sum.class_index = class_of(&scene->classes, most);
    return sum;
}

static surfsim_status gather_blocks(surfsim_context *ctx, const ssio_map_scene *scene,
                                    block_grid *grid)
{
    const ssio_cell_bounds *window = &scene->window;
    const double pixels[2] = {scene->chart.box.width, scene->chart.box.height};
    const double cells[2] = {(double)(window->end[0] - window->first[0]),
                             (double)(window->end[1] - window->first[1])};
    grid->side = (int64_t)ceil(fmax(cells[0] / pixels[0], cells[1] / pixels[1]));
    for (int axis = 0; axis < 2; axis++) {
        grid->counts[axis] = (int64_t)ceil(cells[axis] / (double)grid->side);
        grid->per_pixel[axis] = cells[axis] / (double)grid->side / pixels[axis];
    }
    SS_TRY(SSIO_ALLOC(ctx, grid->blocks, (size_t)(grid->counts[0] * grid->counts[1])));
    double sum = 0, squares = 0, known = 0;
    for (int64_t i = 0; i < grid->counts[0] * grid->counts[1]; i++) {
        grid->blocks[i] =
            sum_up_block(scene, window->first[0] + i % grid->counts[0] * grid->side,
                         window->first[1] + i / grid->counts[0] * grid->side, grid->side);
        if (!isnan(grid->blocks[i].light)) {
            sum += grid->blocks[i].light;
            squares += grid->blocks[i].light * grid->blocks[i].light;
            known++;
        }
    }
    const double mean = sum / fmax(known, 1);
    grid->mean_light = (float)mean;
    grid->gain = (float)(0.6 / fmax(sqrt(squares / fmax(known, 1) - mean * mean), 0.03));
    return SURFSIM_OK;
}

static const block *block_at(const block_grid *grid, double column, double row)
{
    int64_t at[2] = {(int64_t)column, (int64_t)row};
    for (int axis = 0; axis < 2; axis++) {
        at[axis] = at[axis] > 0 ? at[axis] : 0;
        at[axis] = at[axis] < grid->counts[axis] ? at[axis] : grid->counts[axis] - 1;
    }
    return &grid->blocks[at[1] * grid->counts[0] + at[0]];
}

/* From -1 to 1, and smooth between the blocks' centres. */
static float shade_at(const block_grid *grid, double column, double row)
{
    const float across = (float)(column + 0.5 - (double)(int64_t)(column + 0.5));
    const float down = (float)(row + 0.5 - (double)(int64_t)(row + 0.5));
    float lights[2];
    for (int j = 0; j < 2; j++)
        lights[j] = (1 - across) * block_at(grid, column - 0.5, row - 0.5 + j)->light +
                    across * block_at(grid, column + 0.5, row - 0.5 + j)->light;
    const float smooth = (1 - down) * lights[0] + down * lights[1];
    const float light =
        grid->gain *
        ((isnan(smooth) ? block_at(grid, column, row)->light : smooth) - grid->mean_light);
    return light / sqrtf(1 + light * light);
}

/* True for a pixel either side of the mapped flow's edge. */
static bool is_on_edge(const block_grid *grid, double column, double row)
{
    const bool is_mapped = block_at(grid, column, row)->is_mapped;
    for (int sign = -1; sign <= 1; sign += 2)
        if (block_at(grid, column + sign * grid->per_pixel[0], row)->is_mapped != is_mapped ||
            block_at(grid, column, row + sign * grid->per_pixel[1])->is_mapped != is_mapped)
            return true;
    return false;
}

static ssio_colour colour_at(const ssio_map_scene *scene, const block_grid *grid, double column,
                             double row, bool *has_voids)
{
    const block *here = block_at(grid, column, row);
    if (scene->picture->mapped && is_on_edge(grid, column, row))
        return SSIO_MAPPED_FLOW;
    /* Left unshaded, so that it matches the legend. */
    if (here->class_index >= 0)
        return ssio_class_colour(&scene->classes, here->class_index);
    if (isnan(here->light)) {
        *has_voids = true;
        return SSIO_NO_DATA;
    }
    const float grey = 182 + 76 * shade_at(grid, column, row);
    return (ssio_colour){grey, grey, grey};
}

surfsim_status ssio_draw_map(surfsim_context *ctx, ssio_canvas *canvas, const ssio_map_scene *scene,
                             bool *has_voids)
{
    block_grid grid;
    SS_TRY(gather_blocks(ctx, scene, &grid));
    const ssio_box box = scene->chart.box;
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            ssio_canvas_blend(canvas, box.x + x, box.y + y,
                              colour_at(scene, &grid, (x + 0.5) * grid.per_pixel[0],
                                        (y + 0.5) * grid.per_pixel[1], has_voids),
                              1);
    free(grid.blocks);
    return SURFSIM_OK;
}
