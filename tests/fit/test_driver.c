/* The fit's driver, on a model that is a formula and has nothing to do with wafers. */
#include "io/file.h"
#include "io/fit/model.h"
#include "io/recipe/fields.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    ROWS = 3
};
static const double true_length_um = 2.5, true_power = 0.7;

/* y = length * t^power at t = 1, 2 and 3. */
static surfsim_status read_curve(ssio_job *job, const ssio_node *root, void **plan)
{
    double *numbers;
    SS_TRY(SSIO_ALLOC(job->ctx, numbers, 2));
    *plan = numbers;
    const ssio_node *length = ssio_node_find(root, "length"), *given;
    const ssio_node *power = ssio_node_find(root, "power"), *end = ssio_node_find(length, "to");
    SS_TRY(ssio_read_one_of(job->ctx, root, (const char *const[]){"file", "none", NULL}, &given));
    SS_TRY(ssio_read_field(job->ctx, end ? end : length,
                           &(ssio_field){"length", numbers, .quantity = SSIO_LENGTH_UM}));
    return power ? ssio_read_field(job->ctx, power, &(ssio_field){"power", .number = numbers + 1})
                 : SURFSIM_OK;
}

static surfsim_status read_data(ssio_job *job, const void *plan, const char *path,
                                ssio_key_list *vary, void **data, size_t *residual_count)
{
    (void)job, (void)plan, (void)path, (void)data;
    if (vary->count == 0)
        *vary = (ssio_key_list){{"length", "power"}, 2};
    *residual_count = ROWS;
    return SURFSIM_OK;
}

static surfsim_status describe(ssio_job *job, const void *plan, const void *data, const char *key,
                               ssio_fittable *out)
{
    (void)job, (void)plan, (void)data;
    *out = strcmp(key, "power") == 0 ? (ssio_fittable){SSIO_PLAIN_NUMBER, "", 0, 2, 1}
                                     : (ssio_fittable){SSIO_LENGTH_UM, "µm", 0, INFINITY, 0};
    return SURFSIM_OK;
}

static bool drafts_mislead;

/* The power only tilts the residuals a little, and in a draft it tilts them the wrong way. */
static double misleading_residual(const double *numbers, int row, bool is_draft)
{
    const double tilt = 0.003 * (row - (ROWS - 1) / 2.0), power = log(numbers[1]);
    return log(numbers[0] / true_length_um) +
           (is_draft ? 0.002 + tilt * power : tilt * (1 - power));
}

/* A draft is off by a tenth, and more as t and the power grow. */
static surfsim_status find_residuals(ssio_job *job, const void *plan, void *data, bool is_draft,
                                     double *residuals)
{
    (void)job, (void)data;
    const double *numbers = plan;
    for (int i = 0; i < ROWS; i++)
        residuals[i] = drafts_mislead ? misleading_residual(numbers, i, is_draft)
                                      : log(numbers[0] / true_length_um) +
                                            (numbers[1] - true_power) * log(i + 1) +
                                            (is_draft ? 0.1 + 0.05 * i * numbers[1] : 0);
    return SURFSIM_OK;
}

static surfsim_status compare(ssio_job *job, const void *plan, void *data, const double *residuals,
                              ssio_comparison *out)
{
    (void)out;
    double again[ROWS];
    SS_TRY(find_residuals(job, plan, data, false, again));
    assert_memory_equal(again, residuals, sizeof again);
    return SURFSIM_OK;
}

static surfsim_status draw(surfsim_context *context, const char *path, const void *data)
{
    (void)context, (void)path, (void)data;
    return SURFSIM_OK;
}

static bool names_file(const ssio_node *node)
{
    return strcmp(node->key, "file") == 0;
}

static surfsim_fit_value values[SSIO_MAX_UNKNOWNS];
static size_t value_count;
static ssio_node *written;

static void keep_value(void *user, const surfsim_fit_value *value)
{
    (void)user;
    values[value_count++] = *value;
}

/* Fits "in/r.yaml", and reads the result back into `written`. */
static surfsim_status fit(const char *recipe, const char *override, const char *const *vary,
                          const char *folder)
{
    static const ssio_fit_model fitter = {1e-4,    0.01, read_data,  describe, find_residuals,
                                          compare, draw, names_file, free,     NULL};
    static const ssio_model model = {"curve", read_curve, NULL, free, .fit = &fitter};
    surfsim_fit_params params = {sizeof params, "", vary, .value = keep_value};
    while (vary && vary[params.vary_count])
        params.vary_count++;
    assert_ok(ssio_make_folder(ctx, "in"));
    ssio_job job = {ctx, scratch_text("in/r.yaml", recipe), .folder = folder};
    ssio_node *root;
    assert_ok(ssio_tree_read(ctx, job.path, &root));
    if (override)
        assert_ok(ssio_tree_override(ctx, root, override));
    value_count = 0;
    test_take_warnings();
    const surfsim_status status = ssio_fit(&job, &model, root, NULL, &params);
    ssio_job_unlock_folder(&job);
    ssio_tree_destroy(root);
    free(job.results.text);
    free(job.files.text);
    char path[64];
    ssio_format(path, sizeof path, "%s/fitted.yaml", folder);
    ssio_tree_destroy(written);
    written = NULL;
    if (status == SURFSIM_OK)
        assert_ok(ssio_tree_read(ctx, path, &written));
    unlink(path);
    return status;
}

static const char *text_at(const char *path)
{
    const ssio_node *node = ssio_tree_find(written, path);
    return node && node->text ? node->text : "(none)";
}

static void full_runs_correct_the_drafts(void **state)
{
    (void)state;
    assert_ok(fit("length: 300 nm\nfile: a", NULL, NULL, "in"));
    assert_int_equal(value_count, 2);
    assert_near(values[0].value, true_length_um, 0.002);
    assert_near(values[1].value, true_power, 0.001);
    assert_true(values[0].start == 0.3 && values[1].start == 1);
    assert_true(values[1].determined && !values[1].on_bound);
    double length_um;
    assert_true(ssio_parse_quantity(text_at("length"), SSIO_LENGTH_UM, &length_um));
    assert_true(length_um == values[0].value);
}

static void an_open_value_does_not_spoil_the_others(void **state)
{
    (void)state;
    drafts_mislead = true;
    const surfsim_status status = fit("length: 300 nm\nfile: a", NULL, NULL, "in");
    drafts_mislead = false;
    assert_ok(status);
    assert_true(values[0].determined && !values[1].determined);
    assert_near(values[0].value / true_length_um, 1, 0.0005);
}

static void a_ramp_keeps_its_ratio(void **state)
{
    (void)state;
    assert_ok(fit("{length: {from: 1, to: 5}, power: 0.7, file: a}", NULL,
                  (const char *[]){"length", NULL}, "in"));
    assert_string_equal(text_at("length.to"), "2.5 µm");
    assert_string_equal(text_at("length.from"), "0.5 µm");
}

static void bounds_and_idle_values_are_reported(void **state)
{
    (void)state;
    assert_ok(fit("{length: 9, idle: 3, file: a}", NULL,
                  (const char *[]){"length=0..1234.5 nm", "idle", NULL}, "in"));
    assert_true(values[0].on_bound && !values[1].determined && values[1].value == 3);
    assert_string_equal(text_at("length"), "1.2345 µm");
    const char *warnings = test_take_warnings();
    assert_contains(warnings, "length ends on its upper bound, 1.2345 µm");
    assert_contains(warnings, "do not determine idle");
}

static void the_written_recipe_keeps_text_and_finds_its_files(void **state)
{
    (void)state;
    static const char recipe[] = "{length: 1, file: 'm #1.gds', more: [{file: /m.gds}, 'null', "
                                 "'a: [b', \"µ\\n\", ~, [[1, 2]]]}";
    static const char *const ways[][2] = {{"in", "m #1.gds"},
                                          {".", "in/m #1.gds"},
                                          {"in/a/b", "../../m #1.gds"},
                                          {"inner/", "../in/m #1.gds"}};
    for (size_t i = 0; i < SS_COUNT(ways); i++) {
        assert_ok(fit(recipe, NULL, NULL, ways[i][0]));
        assert_string_equal(text_at("file"), ways[i][1]);
    }
    assert_string_equal(text_at("more.1.file"), "/m.gds");
    assert_string_equal(text_at("more.2"), "null");
    assert_string_equal(text_at("more.3"), "a: [b");
    assert_string_equal(text_at("more.4"), "µ\n");
    assert_int_equal(ssio_tree_find(written, "more.5")->kind, SSIO_NODE_EMPTY);
    assert_string_equal(text_at("more.6.1.2"), "2");
    assert_ok(fit(recipe, "none=true", NULL, "in"));
    assert_null(ssio_tree_find(written, "file"));
}

static void bad_requests_are_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"width", NULL, "cannot vary width: the recipe has no such value"},
        {"file", NULL, "neither a finite number nor a ramp"},
        {"zero", NULL, "give a start above 0"},
        {"length=2", NULL, "LOW..HIGH"},
        {"length=2..1", NULL, "LOW..HIGH"},
        {"length=1...5", NULL, "LOW..HIGH"},
        {"power=3..4", NULL, "between 0 and 2"},
        {"length.to", "length", "already varied as length.to"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++)
        assert_fails(fit("{length: {from: 1, to: 2}, zero: 0, file: a}", NULL,
                         (const char *[]){cases[i][0], cases[i][1], NULL}, "in"),
                     SURFSIM_ERR_ARGUMENT, cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_runs_correct_the_drafts),
        cmocka_unit_test(an_open_value_does_not_spoil_the_others),
        cmocka_unit_test(a_ramp_keeps_its_ratio),
        cmocka_unit_test(bounds_and_idle_values_are_reported),
        cmocka_unit_test(the_written_recipe_keeps_text_and_finds_its_files),
        cmocka_unit_test(bad_requests_are_named),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
