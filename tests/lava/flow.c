#include "lava/flow.h"

surfsim_terrain seeded_terrain(int columns, int rows, uint64_t seed)
{
    double *height = test_malloc((size_t)(columns * rows) * sizeof *height);
    const double to_east = 2.5 * (test_random(&seed) - 0.3),
                 to_south = 2.5 * (test_random(&seed) - 0.3);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            height[row * columns + column] =
                -20 - to_east * column - to_south * row + 2 * test_random(&seed);
    height[(rows * 3 / 4 + 1) * columns + columns * 3 / 4] = NAN;
    return (surfsim_terrain){height, columns, rows, {0, 0}, 10};
}

surfsim_terrain sloping_terrain(int columns, int rows, double drop_m)
{
    double *height = test_malloc((size_t)(columns * rows) * sizeof *height);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            height[row * columns + column] = 500 - drop_m * row;
    return (surfsim_terrain){height, columns, rows, {0, 0}, 10};
}

surfsim_lava_params lava_params(surfsim_terrain terrain, const surfsim_lava_model *model)
{
    surfsim_lava_params params;
    surfsim_lava_params_init(&params, sizeof params);
    params.terrain = terrain;
    params.model = model;
    return params;
}

surfsim_lava_model default_model(void)
{
    surfsim_lava_model model;
    surfsim_lava_model_init(&model, sizeof model);
    return model;
}

surfsim_lava *make_lava(surfsim_lava_params params)
{
    surfsim_lava *lava;
    assert_ok(surfsim_lava_create(ctx, &params, &lava));
    return lava;
}

const surfsim_vent *make_vent(steady_vent *made, const surfsim_terrain *terrain, int column,
                              int row, double rate, double from_s, double to_s)
{
    *made = (steady_vent){
        {terrain->corner_m[0] + (column + 0.5) * terrain->cell_m,
         terrain->corner_m[1] + ((double)terrain->rows - row - 0.5) * terrain->cell_m},
        {from_s, to_s},
        {rate, rate},
        {made->xy, 1, made->times, made->rates, 2}};
    return &made->vent;
}

void add_vent(surfsim_lava *lava, const surfsim_terrain *terrain, int column, int row, double rate,
              double to_s)
{
    steady_vent made;
    assert_ok(surfsim_lava_add_vent(lava, make_vent(&made, terrain, column, row, rate, 0, to_s)));
}

surfsim_lava_info info_of(surfsim_lava *lava)
{
    surfsim_lava_info info = {.size = sizeof info};
    assert_ok(surfsim_lava_describe(lava, &info));
    return info;
}

static double *read_cells(surfsim_lava *lava, const char *name, size_t *count)
{
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_lava_map(lava, name, &view));
    *count = (size_t)(view.shape[0] * view.shape[1]);
    double *values = test_malloc(*count * sizeof *values);
    for (size_t n = 0; n < *count; n++)
        values[n] = view.type == SURFSIM_FLOAT64 ? ((const double *)view.data)[n]
                                                 : ((const float *)view.data)[n];
    surfsim_lava_unmap(lava, &view);
    return values;
}

double *read_field(surfsim_lava *lava, const char *name)
{
    size_t count;
    return read_cells(lava, name, &count);
}

double mass_error(surfsim_lava *lava)
{
    const surfsim_lava_info info = info_of(lava);
    return fabs((info.liquid_m3 + info.solid_m3 + info.lost_m3) / info.emitted_m3 - 1);
}

void assert_same_flow(surfsim_lava *one, surfsim_lava *other)
{
    const surfsim_lava_info a = info_of(one), b = info_of(other);
    assert_memory_equal(&a, &b, sizeof a);
    for (size_t index = 0; index < a.field_count; index++) {
        surfsim_field_info field = {.size = sizeof field};
        assert_ok(surfsim_lava_field(one, index, &field));
        size_t count;
        double *first = read_cells(one, field.name, &count),
               *second = read_field(other, field.name);
        for (size_t n = 0; n < count; n++)
            if (first[n] != second[n] && !(isnan(first[n]) && isnan(second[n])))
                fail_msg("%s differs in cell %zu: %.17g and %.17g", field.name, n, first[n],
                         second[n]);
        test_free(first);
        test_free(second);
    }
}
