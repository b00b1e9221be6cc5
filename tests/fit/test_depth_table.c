/* Tables of width against depth, as people write them. */
#include "io/wafer/fit/depth_table.h"
#include "support/scratch.h"

static ssio_depth_table table;

static surfsim_status read_table(const char *text)
{
    return ssio_read_depth_table(ctx, scratch_text("t.csv", text), &table);
}

static void every_spelling_gives_the_same_rows(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "width,depth\n2.5,32\n10,40.8\n",
        "2.5,32\n10,40.8",
        "WIDTH (\u039CM),DEPTH (\u039CM)\n2.5,32\n10,40.8",
        "\xEF\xBB\xBFOpening (µm);Etch depth (µm)\r\n2,5;32\r\n10;40,8\r\n;\r\n",
        "Depth against width, run 7\n\nsite\tdepth_um\twidth_nm\nA\t32\t2500\nB\t40.8\t1e4\n",
        "width,depth\nnm,mm\n2500,0.032\n10000,0.0408\n",
        "width,depth\n[nm],[mm]\n2500,0.032\n# 5,5\n10 um,40.8 µm\nmean,36.4\nwafer 3\n",
        "width,depth,unit\n2500,32000,nm\n10,40.8,\n",
        "CD,depth error,depth,remark\n2.5,1,32,\"rough, grassy\"\n10,1,40.8\n",
        "width (nm),depth\n2500,32\nwidth (um),depth\n10,40.8\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        assert_ok(read_table(spellings[i]));
        assert_true(table.count == 2 && table.fitted_count == 2 && !table.rows[0].is_hole);
        assert_near(table.rows[0].width_um, 2.5, 1e-9);
        assert_near(table.rows[0].depth_um, 32, 1e-9);
        assert_near(table.rows[1].width_um, 10, 1e-9);
        assert_near(table.rows[1].depth_um, 40.8, 1e-9);
    }
}

static void rows_may_be_holes_or_only_predicted(void **state)
{
    (void)state;
    assert_ok(read_table("diameter,depth,shape,fit,resolution (nm)\n"
                         "4,20,,yes\n5,21,Trench,No,100\n6,,via\n7,n/a\n8,24,,1\n"));
    assert_true(table.count == 5 && table.fitted_count == 2);
    const ssio_depth_row *rows = table.rows;
    assert_true(rows[0].is_hole && rows[0].is_fitted && isnan(rows[0].resolution_um));
    assert_true(!rows[1].is_hole && !rows[1].is_fitted && rows[1].depth_um == 21);
    assert_near(rows[1].resolution_um, 0.1, 1e-12);
    assert_true(rows[2].is_hole && !rows[2].is_fitted && isnan(rows[2].depth_um));
    assert_true(rows[4].is_fitted && rows[4].line == 6);
}

static void mistakes_are_named_with_their_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "t.csv:1: the file is empty"},
        {"size,height\n1,2\n", "names the columns \"width\" and \"depth\""},
        {"width,depth\n", "no row to fit"},
        {"width,depth,fit\n1,2,no\n3,\n", "no row to fit"},
        {"width,depth\n1,2\n0,3\n", "t.csv:3: the width is 0"},
        {"width,depth\n1,-2\n", "t.csv:2: the depth is -2"},
        {"width,depth\n1,2\nopen,3\n", "t.csv:3: the width \"open\""},
        {"width,depth\n1,2\n,3\n", "t.csv:3: the width \"\""},
        {"width,depth\n1,2 ± 0.5\n", "t.csv:2: the depth \"2 ± 0.5\""},
        {"width,depth\n1,2 min\n", "t.csv:2: the depth \"2 min\""},
        {"width,depth\n1,2\n#DIV/0!,3\n", "t.csv:3: the width \"#DIV/0!\""},
        {"width,depth\n1,2,5\n", "t.csv:2: the row has 3 cells"},
        {"width;depth\n1;1,234\n", "could mark decimals or thousands"},
        {"width (mil),depth\n1,2\n", "t.csv:1: the unit in \"width (mil)\""},
        {"width,depth (um/min)\n1,2\n", "t.csv:1: the unit in"},
        {"width,depth\ncm,cm\n1,2\n", "t.csv:2: the unit in \"cm\""},
        {"top width,bottom width,depth\n1,1,2\n", "could be the width"},
        {"width,depth,shape\n1,2,square\n", "t.csv:2: the shape is \"square\""},
        {"width,depth,fit\n1,2,maybe\n", "t.csv:2: fit is \"maybe\""},
        {"width,depth,fit\n1,,yes\n", "the row has no depth"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(read_table(cases[i][0]), SURFSIM_ERR_ARGUMENT, cases[i][1]);
}

static void a_table_that_is_too_long_is_refused(void **state)
{
    (void)state;
    char text[4 * (SSIO_MAX_DEPTH_ROWS + 1) + 1], *end = text;
    for (int i = 0; i < SSIO_MAX_DEPTH_ROWS; i++)
        end = stpcpy(end, "1,2\n");
    assert_ok(read_table(text));
    stpcpy(end, "1,2\n");
    assert_fails(read_table(text), SURFSIM_ERR_ARGUMENT, "more than 200 rows");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_rows),
        cmocka_unit_test(rows_may_be_holes_or_only_predicted),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(a_table_that_is_too_long_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
