#include "masks/files.h"

#include "io/file.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

const char scratch_path[] = "mask";

void write_scratch(const void *data, size_t size)
{
    /* Some file systems flush a file that is truncated, which is slow. */
    remove(scratch_path);
    scratch_bytes(scratch_path, data, size);
}

const char *fixture_path(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    return path;
}

void read_flat(const char *name, long layer, shapes *out)
{
    char *text;
    assert_ok(ssio_read_text(ctx, fixture_path(name), 1 << 20, &text));
    for (char *at = text; *at; at++) {
        const long its_layer = strtol(at, &at, 10);
        const size_t count = strtoul(at, &at, 10);
        double xy_um[2048];
        assert_true(count <= 1024);
        for (size_t n = 0; n < 2 * count; n++)
            xy_um[n] = strtod(at, &at);
        if (its_layer == layer)
            add_polygon(out, xy_um, count);
    }
    free(text);
}

double mask_difference_um(const ssio_shapes *read, const shapes *expected)
{
    const ss_grid grid = {.cell_um = 0.1, .nx = 600, .ny = 600};
    assert_true(read->extent_um[0] > 0 && read->extent_um[1] > 0);
    assert_true(read->extent_um[2] < 60 && read->extent_um[3] < 60);
    surfsim_mask_params params = covered(expected);
    int16_t *theirs = draw(&grid, &params);
    params.shapes = ssio_shapes_view(read);
    int16_t *ours = draw(&grid, &params);
    int worst = 0;
    for (int i = 0; i < grid.nx * grid.ny; i++)
        worst = abs(ours[i] - theirs[i]) > worst ? abs(ours[i] - theirs[i]) : worst;
    free(theirs);
    free(ours);
    return worst * grid.cell_um / DISTANCE_ONE;
}

static size_t below(size_t limit, uint64_t *seed)
{
    return (size_t)(test_random(seed) * (double)limit);
}

size_t mutate(unsigned char *data, size_t size, uint64_t *seed)
{
    const unsigned char extremes[] = {0, 1, 4, 0x7F, 0x80, 0xFF};
    for (size_t changes = 1 + below(3, seed); changes > 0; changes--) {
        const size_t at = below(size, seed), other = below(size, seed), kind = below(8, seed);
        const size_t length = 2 * below((size - (at > other ? at : other)) / 16, seed);
        if (kind == 0) {
            memmove(data + at, data + at + length, size - at - length);
            size -= length;
        } else if (kind == 1) {
            memmove(data + at, data + other, length);
        } else {
            data[at] =
                kind < 5 ? extremes[other % sizeof extremes] : (unsigned char)below(256, seed);
        }
    }
    return size;
}

long mutant_count(void)
{
    const char *text = getenv("MASK_MUTANTS");
    return text ? strtol(text, NULL, 10) : 1000;
}
