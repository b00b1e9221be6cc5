#include "io/file.h"
#include "io/mask_file.h"
#include "masks/files.h"
#include "masks/shapes.h"
#include "support/support.h"

#include <png.h>
#include <stdlib.h>

#define WIDTH 21
#define HEIGHT 13

typedef struct format {
    int colour_type, bits;
    bool transparent; /* the background is black too, but cannot be seen */
} format;

static const format formats[] = {
    {PNG_COLOR_TYPE_GRAY, 1, false},      {PNG_COLOR_TYPE_GRAY, 2, false},
    {PNG_COLOR_TYPE_GRAY, 4, false},      {PNG_COLOR_TYPE_GRAY, 8, false},
    {PNG_COLOR_TYPE_GRAY, 16, false},     {PNG_COLOR_TYPE_GRAY, 8, true},
    {PNG_COLOR_TYPE_PALETTE, 1, false},   {PNG_COLOR_TYPE_PALETTE, 4, true},
    {PNG_COLOR_TYPE_PALETTE, 8, false},   {PNG_COLOR_TYPE_RGB, 8, false},
    {PNG_COLOR_TYPE_RGB, 16, false},      {PNG_COLOR_TYPE_RGB, 8, true},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, true}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false},
    {PNG_COLOR_TYPE_RGBA, 8, false},      {PNG_COLOR_TYPE_RGBA, 16, true},
};
enum {
    FORMAT_COUNT = sizeof formats / sizeof *formats
};

static bool dark[HEIGHT][WIDTH];

/* Shades lie just to either side of the middle. */
static unsigned sample_of(const format *f, bool is_dark, bool is_alpha)
{
    const unsigned most = (1U << f->bits) - 1;
    if (f->colour_type == PNG_COLOR_TYPE_PALETTE)
        return is_dark;
    if (is_alpha)
        return f->transparent ? most / 2 + is_dark : most;
    if (f->transparent)
        return f->colour_type & PNG_COLOR_MASK_ALPHA ? 0 : is_dark;
    return most / 2 + !is_dark;
}

static void write_picture(const format *f, int interlace)
{
    FILE *file = fopen(scratch_path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    assert_true(file && info);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, f->bits, f->colour_type, interlace, 0, 0);
    png_set_gAMA(png, info, 1.0); /* must not move the middle */
    const png_color palette[] = {{f->transparent ? 0 : 255, f->transparent ? 0 : 255, 0},
                                 {255, 0, 0}};
    if (f->colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 2);
    if (f->transparent && !(f->colour_type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(png, info, (const png_byte[]){0}, 1, &(png_color_16){0});
    png_write_info(png, info);
    png_set_packing(png);
    const int channels = png_get_channels(png, info);
    png_byte pixels[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        png_byte *byte = rows[y] = pixels[y];
        for (int n = 0; n < WIDTH * channels; n++) {
            const bool is_alpha = channels % 2 == 0 && n % channels == channels - 1;
            const unsigned sample = sample_of(f, dark[y][n / channels], is_alpha);
            if (f->bits == 16)
                *byte++ = (png_byte)(sample >> 8);
            *byte++ = (png_byte)sample;
        }
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

static void scatter(double part, uint64_t *seed)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            dark[y][x] = test_random(seed) < part;
}

static void every_format_gives_its_dark_pixels(void **state)
{
    (void)state;
    uint64_t seed = 1;
    const ss_grid grid = {.x0_um = -3, .y0_um = 7, .cell_um = 0.5, .nx = WIDTH, .ny = HEIGHT};
    for (int n = 0; n < 2 * FORMAT_COUNT; n++) {
        scatter(0.6, &seed);
        write_picture(&formats[n / 2], n % 2);
        ssio_shapes read;
        assert_ok(ssio_read_png_mask(ctx, scratch_path, 0.5, (const double[]){-3, 7}, &read));
        int16_t *distance = draw(&grid, &(surfsim_mask_params){.shapes = ssio_shapes_view(&read)});
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(distance[(HEIGHT - 1 - y) * WIDTH + x] > 0, dark[y][x]);
        free(distance);
        ssio_shapes_release(&read);
    }
}

static void a_block_of_pixels_is_one_rectangle(void **state)
{
    (void)state;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            dark[y][x] = x >= 2 && x < 9 && y >= 1 && y < 5;
    write_picture(formats, 0);
    ssio_shapes read;
    assert_ok(ssio_read_png_mask(ctx, scratch_path, 2, NULL, &read));
    assert_int_equal(read.count, 1);
    assert_memory_equal(read.xy_um, ((double[]){4, 16, 18, 16, 18, 24, 4, 24}), 8 * sizeof(double));
    assert_memory_equal(read.extent_um, ((double[]){0, 0, 42, 26}), sizeof read.extent_um);
    ssio_shapes_release(&read);
}

static void pictures_of_one_shade_are_reported(void **state)
{
    (void)state;
    uint64_t seed = 2;
    ssio_shapes read;
    scatter(0, &seed);
    write_picture(formats, 0);
    assert_fails(ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read), SURFSIM_ERR_ARGUMENT,
                 "no dark pixels");
    scatter(1, &seed);
    write_picture(formats, 0);
    assert_ok(ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read));
    assert_contains(test_take_warnings(), "only dark pixels");
    ssio_shapes_release(&read);
    assert_fails(ssio_read_png_mask(ctx, scratch_path, NAN, NULL, &read), SURFSIM_ERR_ARGUMENT,
                 "the pixel size is nan");
    assert_fails(ssio_read_png_mask(ctx, scratch_path, 1, (const double[]){0, INFINITY}, &read),
                 SURFSIM_ERR_ARGUMENT, "the origin is (0, inf)");
}

/* Makes each chunk's checksum right again, so that damage gets past it. */
static void mend_checksums(unsigned char *data, size_t size)
{
    for (size_t at = 8; at + 12 <= size && png_get_uint_32(data + at) <= size - at - 12;) {
        const size_t end = at + 8 + png_get_uint_32(data + at);
        uint32_t sum = UINT32_MAX;
        for (size_t n = at + 4; n < end; n++) {
            sum ^= data[n];
            for (int bit = 0; bit < 8; bit++)
                sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
        }
        png_save_uint_32(data + end, ~sum);
        at = end + 4;
    }
}

static void cut_and_huge_files_are_refused(void **state)
{
    (void)state;
    unsigned char *data;
    size_t size;
    ssio_shapes read;
    write_picture(formats, 0);
    assert_ok(ssio_read_file(ctx, scratch_path, 1 << 20, &data, &size));
    for (size_t kept = 0; kept < size; kept++) {
        char message[64];
        snprintf(message, sizeof message, "byte %zu: the file is cut off", kept);
        write_scratch(data, kept);
        assert_fails(ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read), SURFSIM_ERR_ARGUMENT,
                     kept < 8 ? "not a PNG file" : message);
    }
    png_save_uint_32(data + 16, 1000000);
    png_save_uint_32(data + 20, 2000000);
    write_scratch(data, size);
    assert_fails(ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read), SURFSIM_ERR_ARGUMENT,
                 "byte 33: IHDR: CRC error");
    mend_checksums(data, size);
    write_scratch(data, size);
    assert_fails(ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read), SURFSIM_ERR_TOO_LARGE,
                 "has 1000000 by 2000000 pixels");
    free(data);
}

static void mutated_files_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 3;
    scatter(0.5, &seed);
    for (int n = 0; n < 2 * FORMAT_COUNT; n++) {
        unsigned char *data, copy[4096];
        size_t size;
        write_picture(&formats[n / 2], n % 2);
        assert_ok(ssio_read_file(ctx, scratch_path, sizeof copy, &data, &size));
        for (long trial = 0; trial < mutant_count() / FORMAT_COUNT / 2; trial++) {
            memcpy(copy, data, size);
            const size_t new_size = mutate(copy, size, &seed);
            mend_checksums(copy, new_size);
            write_scratch(copy, new_size);
            ssio_shapes read;
            if (ssio_read_png_mask(ctx, scratch_path, 1, NULL, &read) != SURFSIM_OK)
                assert_contains(surfsim_context_message(ctx), scratch_path);
            else
                assert_true(read.count > 0);
            ssio_shapes_release(&read);
            test_take_warnings();
        }
        free(data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_its_dark_pixels),
        cmocka_unit_test(a_block_of_pixels_is_one_rectangle),
        cmocka_unit_test(pictures_of_one_shade_are_reported),
        cmocka_unit_test(cut_and_huge_files_are_refused),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
