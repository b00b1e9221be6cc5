/* Whole files, text encodings, numbers and JSON. */
#include "support/scratch.h"

#include "io/file.h"
#include "io/json.h"
#include "io/report.h"

#include <stdlib.h>

static void assert_reads_as(const char *bytes, size_t size, const char *expected)
{
    char *text;
    assert_ok(ssio_read_text(ctx, scratch_bytes("text", bytes, size), 100, &text));
    assert_string_equal(text, expected);
    free(text);
}

#define READS_AS(bytes, expected) assert_reads_as(bytes, sizeof(bytes) - 1, expected)

static void every_encoding_gives_the_same_text(void **state)
{
    (void)state;
    const char *expected = "5 µ\nx\n";
    READS_AS("5 µ\nx\n", expected);
    READS_AS("\xEF\xBB\xBF"
             "5 µ\r\nx\r\n",
             expected);
    READS_AS("5 \xB5\rx\r\x1A", expected);
    READS_AS("\xFF\xFE"
             "5\0 \0\xB5\0\r\0\n\0x\0\n\0",
             expected);
    READS_AS("5\0 \0\xB5\0\n\0x\0\n\0", expected);
    READS_AS("\xFE\xFF\0"
             "5\0 \0\xB5\0\n\0x\0\n",
             expected);
    READS_AS("", "");
}

static void unfit_files_are_refused(void **state)
{
    (void)state;
    char *text;
    assert_fails(ssio_read_text(ctx, scratch_bytes("binary", "ab\0\0c", 5), 100, &text),
                 SURFSIM_ERR_ARGUMENT, "binary is not a text file");
    assert_fails(ssio_read_text(ctx, scratch_text("long", "12345"), 4, &text), SURFSIM_ERR_ARGUMENT,
                 "larger than the limit");
    assert_fails(ssio_read_text(ctx, "absent", 4, &text), SURFSIM_ERR_ARGUMENT, "read absent");
    assert_fails(ssio_read_text(ctx, ".", 1 << 20, &text), SURFSIM_ERR_ARGUMENT, "cannot read .");
    assert_null(text);
}

static void only_finite_decimal_numbers_parse(void **state)
{
    (void)state;
    double value;
    const char *end;
    assert_true(ssio_parse_number("-1.5e2min", &end, &value));
    assert_near(value, -150, 0);
    assert_string_equal(end, "min");
    const char *const bad[] = {"", " 1", "1 ", "nan", "-inf", "0x10", "1e999", ".", "1,5"};
    for (size_t i = 0; i < SS_COUNT(bad); i++)
        assert_false(ssio_parse_number(bad[i], NULL, &value));
}

static surfsim_status write_then_maybe_fail(surfsim_context *context, FILE *file, const void *fails)
{
    fputs("new", file);
    return *(const bool *)fails ? ssio_fail(context, SURFSIM_ERR_IO, "gave up") : SURFSIM_OK;
}

static void a_file_appears_whole_or_not_at_all(void **state)
{
    (void)state;
    scratch_text("result", "old");
    for (int attempt = 0; attempt < 2; attempt++) {
        const bool fails = attempt == 0;
        assert_int_equal(ssio_write_file(ctx, "result", write_then_maybe_fail, &fails),
                         fails ? SURFSIM_ERR_IO : SURFSIM_OK);
        char *text;
        assert_ok(ssio_read_text(ctx, "result", 100, &text));
        assert_string_equal(text, fails ? "old" : "new");
        free(text);
        assert_int_equal(scratch_count("result"), 1);
    }
    assert_fails(ssio_write_file(ctx, "absent/result", write_then_maybe_fail, &(bool){false}),
                 SURFSIM_ERR_IO, "cannot write absent/result");
}

static void folders_are_made_with_their_parents(void **state)
{
    (void)state;
    assert_ok(ssio_make_folder(ctx, "a/b/c/"));
    assert_ok(ssio_make_folder(ctx, "a/b"));
    assert_fails(ssio_make_folder(ctx, scratch_text("a/b/c/file", "")), SURFSIM_ERR_IO,
                 "cannot make the folder a/b/c/file");
}

static void json_keeps_any_text_as_text(void **state)
{
    (void)state;
    ssio_json part = {0}, json = {0};
    ssio_json_text(&part, NULL, "\"\\\n µ \xB5 \xED\xA0\x80");
    ssio_json_numbers(&part, NULL, (double[]){NAN, -0.0, 0.25}, 3);
    ssio_json_open(&json, "list", '[');
    ssio_json_splice(&json, &part);
    ssio_json_close(&json, ']');
    ssio_json_open(&json, "none", '{');
    ssio_json_close(&json, '}');
    assert_string_equal(json.text, "\n  \"list\": ["
                                   "\n    \"\\\"\\\\\\u000a µ \\ufffd \\ufffd\\ufffd\\ufffd\","
                                   "\n    [null, 0, 0.25]"
                                   "\n  ],"
                                   "\n  \"none\": {}");
    free(part.text);
    free(json.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_text),
        cmocka_unit_test(unfit_files_are_refused),
        cmocka_unit_test(only_finite_decimal_numbers_parse),
        cmocka_unit_test(a_file_appears_whole_or_not_at_all),
        cmocka_unit_test(folders_are_made_with_their_parents),
        cmocka_unit_test(json_keeps_any_text_as_text),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
