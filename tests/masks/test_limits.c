/* Mask files that stand for too much are refused early, and long reads can be cancelled. */
#include "masks/effort.h"

#include <png.h>
#include <surfsim/io.h>

static surfsim_status read_mask(surfsim_context *own, const char *path)
{
    surfsim_layout_params params;
    surfsim_layout_params_init(&params, sizeof params);
    params.pixel_um = 1;
    surfsim_layout *layout;
    const surfsim_status status = surfsim_layout_read(own, path, &params, &layout);
    assert_true((status == SURFSIM_OK) == (layout != NULL));
    surfsim_layout_destroy(layout);
    return status;
}

#define PUT_BYTES(file, bytes) fwrite(bytes, 1, sizeof(bytes) - 1, file)

static void put_name(FILE *file, int type, int cell)
{
    fprintf(file, "%c%c%c%c%08d", 0, 12, type, 6, cell);
}

/* Each cell is a square array of the one before. The first is a triangle, with `padding` records of
 * no use among its points. */
static const char *write_gds(int levels, int side, int padding)
{
    FILE *file = start_file("mask.gds");
    PUT_BYTES(file, "\0\6\0\2\2X\0\24\3\5>A\x89\x37K\xC6\xA7\xF0\x39\x44\xB8/\xA0\x9BZT");
    for (int cell = 0; cell <= levels; cell++) {
        PUT_BYTES(file, "\0\4\5\2");
        put_name(file, 0x06, cell);
        if (cell == 0) {
            PUT_BYTES(file, "\0\4\10\0\0\6\15\2\0\1\0\14\20\3\0\0\0\0\0\0\0\0");
            for (int n = 0; n < padding; n++)
                PUT_BYTES(file, "\0\4\53\2");
            PUT_BYTES(file, "\0\24\20\3\0\0\0\7\0\0\0\0\0\0\0\0\0\0\0\7");
        } else {
            PUT_BYTES(file, "\0\4\13\0");
            put_name(file, 0x12, cell - 1);
            fprintf(file, "%c\10\23\2%c%c%c%c", 0, side >> 8, side & 255, side >> 8, side & 255);
            PUT_BYTES(file, "\0\34\20\3\0\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\1\0\0");
        }
        PUT_BYTES(file, "\0\4\21\0\0\4\7\0");
    }
    PUT_BYTES(file, "\0\4\4\0");
    fclose(file);
    return "mask.gds";
}

static void gdsii(void **state)
{
    (void)state;
    assert_refused_early(read_mask, write_gds(2, 1000, 0), "takes 4e+12 vertices", 0);
    assert_refused_early(read_mask, write_gds(200, 2, 0), "the limit is 33554432", 0);
    assert_refused_early(read_mask, write_gds(10000, 1, 0), "nested more than 256 deep", 5);
    assert_refused_early(read_mask, write_gds(1, 1000, 50000), "the limit is 33554432", 1);
    assert_answers_cancel(read_mask, write_gds(1, 300, 0), 6);
}

/* Block 0 holds `shape`. Block n + 1 holds `placing` of block n, and model space is the last. */
static const char *write_dxf(const char *shape, int copies, int levels, const char *placing)
{
    FILE *file = start_file("mask.dxf");
    fputs("0\nSECTION\n2\nBLOCKS\n0\nBLOCK\n2\n0\n", file);
    put_repeated(file, copies, shape);
    for (int level = 0; level < levels; level++) {
        fprintf(file, "0\nENDBLK\n0\nBLOCK\n2\n%d\n", level + 1);
        fprintf(file, placing, level);
    }
    fprintf(file, "0\nENDBLK\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n0\nINSERT\n2\n%d\n0\nENDSEC\n",
            levels);
    fclose(file);
    return "mask.dxf";
}

#define CIRCLE "0\nCIRCLE\n40\n100000\n"
#define SPLINE "0\nSPLINE\n70\n1\n11\n0\n21\n0\n11\n90000\n21\n0\n11\n0\n21\n90000\n"
#define BULGE "0\nLWPOLYLINE\n70\n1\n10\n0\n20\n0\n42\n1\n10\n200000\n20\n0\n"
#define INSERT "0\nINSERT\n2\n%1$d\n"
#define ARRAY(side) INSERT "70\n" #side "\n71\n" #side "\n44\n9\n45\n9\n"

static void dxf(void **state)
{
    (void)state;
    static const char chords[] = "cut into chords, this layer has more than 16777216";
    assert_refused_early(read_mask, write_dxf(CIRCLE, 1, 10000, INSERT), "more than 256 deep", 5);
    assert_refused_early(read_mask, write_dxf(CIRCLE, 1, 2, ARRAY(1000)), "the limit is", 0);
    assert_refused_early(read_mask, write_dxf(CIRCLE, 1, 1, ARRAY(300)), chords, 0);
    assert_refused_early(read_mask, write_dxf(SPLINE, 1, 16, INSERT INSERT "50\n10\n"), chords, 0);
    assert_refused_early(read_mask, write_dxf(CIRCLE, 2000, 0, ""), chords, 1);
    assert_refused_early(read_mask, write_dxf(BULGE, 4000, 0, ""), chords, 2);
    assert_refused_early(read_mask, write_dxf(SPLINE, 3000, 0, ""), chords, 5);

    /* Loose lines, which are sorted and joined, and holes. */
    static const char lines[] =
        "0\nLINE\n11\n5\n0\nLINE\n21\n5\n0\nSOLID\n11\n-1\n22\n-1\n10\n0\n12\n0\n"
        "0\nLWPOLYLINE\n70\n1\n10\n1\n20\n1\n10\n2\n20\n1\n10\n1\n20\n2\n"
        "0\nLINE\n10\n9\n11\n9\n0\nLINE\n10\n5\n21\n5\n";
    assert_answers_cancel(read_mask, write_dxf(lines, 1, 1, ARRAY(80)), 10);
}

static void write_rows(png_structp png, png_infop info, uint32_t side, uint32_t rows)
{
    static unsigned char row[2][1 << 11];
    memset(row[0], 0x55, sizeof *row);
    memset(row[1], 0xAA, sizeof *row);
    png_set_IHDR(png, info, side, rows, 1, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    for (uint32_t y = 0; y < rows; y++)
        png_write_row(png, row[y % 2]);
    png_write_end(png, NULL);
}

static const char *write_chequers(uint32_t side, uint32_t rows)
{
    FILE *file = start_file("mask.png");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_compression_level(png, 1);
    write_rows(png, info, side, rows);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return "mask.png";
}

/* Puts in another picture's header. */
static const char *with_header_of(uint32_t side, uint32_t rows, uint32_t true_rows)
{
    unsigned char head[33];
    FILE *file = fopen(write_chequers(side, rows), "rb");
    assert_int_equal(fread(head, 1, sizeof head, file), sizeof head);
    fclose(file);
    file = fopen(write_chequers(side, true_rows), "r+b");
    fwrite(head, 1, sizeof head, file);
    fclose(file);
    return "mask.png";
}

static void png(void **state)
{
    (void)state;
    assert_refused_early(read_mask, write_chequers(1 << 14, 2048), "dithered or noisy", 80);
    assert_refused_early(read_mask, with_header_of(1 << 10, 1, 100000), "far more data", 2);
    assert_answers_cancel(read_mask, write_chequers(1000, 800), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gdsii), cmocka_unit_test(dxf),
                                       cmocka_unit_test(png)};
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
