/* YAML, overrides, units and suggestions: the parts of a recipe that every model shares. */
#include "support/scratch.h"

#include "io/recipe/tree.h"
#include "io/recipe/units.h"
#include "io/words.h"

#include <stdio.h>

static const char sample[] = "name: a\n"
                             "steps:\n"
                             "  - etch: {time: 5 s}\n"
                             "  - strip: oxide\n"
                             "point: [1, 2]\n";

static void flatten(const ssio_node *node, FILE *stream)
{
    fprintf(stream, "%s%s%s", node->key ? node->key : "", node->key ? "=" : "",
            node->text ? node->text : "(");
    for (const ssio_node *child = node->first; child; child = child->next) {
        flatten(child, stream);
        fputs(child->next ? " " : "", stream);
    }
    fputs(node->text ? "" : ")", stream);
}

/* The tree on one line, or the message if there is none. */
static const char *outcome(const char *yaml, const char *assignment)
{
    static char text[4096];
    ssio_node *root;
    surfsim_status status = ssio_tree_read(ctx, scratch_text("r.yaml", yaml), &root);
    if (status == SURFSIM_OK && assignment)
        status = ssio_tree_override(ctx, root, assignment);
    assert_true(status == SURFSIM_OK || status == SURFSIM_ERR_ARGUMENT);
    FILE *stream = fmemopen(text, sizeof text, "w");
    if (status == SURFSIM_OK)
        flatten(root, stream);
    else
        fputs(surfsim_context_message(ctx), stream);
    fclose(stream);
    ssio_tree_destroy(root);
    return text;
}

static void scalars_stay_text(void **state)
{
    (void)state;
    assert_string_equal(outcome("---\na: [010, no, 1e3, '~', ~]\n---\n", NULL),
                        "(a=(010 no 1e3 ~ ()))");
}

static void no_break_spaces_are_spaces(void **state)
{
    (void)state;
    assert_string_equal(outcome("a:\n\u00A0\u00A0x:\u00A0µ\n", NULL), "(a=(x=µ))");
}

static void bad_yaml_names_its_line(void **state)
{
    (void)state;
    assert_contains(outcome("a: &x 1\nb: *x\n", NULL), "r.yaml:2: aliases");
    assert_contains(outcome("a: 1\nb: 2\na: 3\n", NULL), ":3: \"a\" was already given on line 1");
    assert_contains(outcome("a:\n\tb: 2\n", NULL), ":2: YAML is indented with spaces");
    assert_contains(outcome("a: [1,\n  2\nb: 3\n", NULL), "that starts on line 1");
    assert_contains(outcome("a: 1\n---\nb: 2\n", NULL), ":3: a second YAML document");
    assert_contains(outcome("a: 1\nb: \x01\n", NULL), ":2: not valid YAML: control characters");
    assert_contains(outcome("[1]: 2\n", NULL), ":1: a key must be a word");
    assert_contains(outcome("a: \"x\\0y\"\n", NULL), ":1: text cannot hold a zero");
    assert_contains(outcome("```yaml\na: 1\n```\n", NULL), ":1: remove the Markdown fence");
    char deep[201] = "";
    memset(deep, '[', sizeof deep - 1);
    assert_contains(outcome(deep, NULL), "nested too deeply");
}

static void overrides_change_add_and_remove(void **state)
{
    (void)state;
    assert_contains(outcome(sample, "steps.1.time=30min"), "((etch=(time=30min)) (strip=oxide))");
    assert_contains(outcome(sample, "steps.1.etch.time=1h"), "((etch=(time=1h)) (strip=oxide))");
    assert_contains(outcome(sample, "steps.1.depth=4"), "(etch=(time=5 s depth=4))");
    assert_contains(outcome(sample, "steps.1.time="), "(etch=())");
    assert_contains(outcome(sample, "steps.2.strip=resist"), "(strip=resist)");
    assert_contains(outcome(sample, "steps.1="), "steps=((strip=oxide)) point");
    assert_contains(outcome(sample, "point=[3, 4, 5]"), "point=(3 4 5))");
    assert_contains(outcome(sample, "point.2=9"), "point=(1 9))");
    assert_contains(outcome(sample, "output.stl=true"), "point=(1 2) output=(stl=true))");
    assert_contains(outcome(sample, "name=a=b #1: c"), "(name=a=b #1: c steps");
}

static void bad_overrides_are_quoted(void **state)
{
    (void)state;
    assert_contains(outcome(sample, "steps.0.time=1s"), "--set steps.0.time=1s: steps is a list");
    assert_contains(outcome(sample, "steps.3.time=1s"), "has no item \"3\"");
    assert_contains(outcome(sample, "name.first=b"), "\"name\" is a single value");
    assert_contains(outcome(sample, "name"), "write KEY=VALUE");
    assert_contains(outcome(sample, "steps..time=1s"), "a part of the path is empty");
    assert_contains(outcome(sample, "nmae="), "there is no \"nmae\" to remove");
    assert_contains(outcome(sample, "point=[1"), "--set point=[1: not valid YAML");
}

static void damaged_files_give_a_tree_or_a_place(void **state)
{
    (void)state;
    static const char marks[] = "[]{}:,-#&*!|>'\"\n\t ?%";
    uint64_t seed = 5;
    for (int round = 0; round < 2000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (int i = 0; i < 3; i++)
            text[(size_t)(test_random(&seed) * (sizeof text - 1))] =
                marks[(size_t)(test_random(&seed) * (sizeof marks - 1))];
        const char *result = outcome(text, "steps.1.time=1s");
        assert_true(result[0] == '(' || strstr(result, "r.yaml:") || strstr(result, "--set"));
    }
}

static double quantity(const char *text, ssio_quantity kind)
{
    double value;
    return ssio_parse_quantity(text, kind, &value) ? value : NAN;
}

static void units_convert(void **state)
{
    (void)state;
    assert_near(quantity("2.5", SSIO_LENGTH_UM), 2.5, 0);
    assert_near(quantity("200nm", SSIO_LENGTH_UM), 0.2, 1e-15);
    assert_near(quantity("\u22121.5\u00A0mm", SSIO_LENGTH_UM), -1500, 0);
    assert_near(quantity("3 \u00B5m", SSIO_LENGTH_UM), 3, 0);
    assert_near(quantity("3 \u03BCm", SSIO_LENGTH_UM), 3, 0);
    assert_near(quantity("1.5 h", SSIO_TIME_S), 5400, 0);
    assert_near(quantity("30min", SSIO_TIME_S), 1800, 0);
    assert_near(quantity("70 °C", SSIO_TEMPERATURE_C), 70, 0);
    assert_near(quantity("343.15 K", SSIO_TEMPERATURE_C), 70, 1e-12);
    assert_near(quantity("30 wt %", SSIO_CONCENTRATION_WT_PERCENT), 30, 0);
    assert_near(quantity("48 um/h", SSIO_RATE_UM_PER_MIN), 0.8, 1e-15);
    assert_near(quantity("10 nm/s", SSIO_RATE_UM_PER_MIN), 0.6, 1e-15);
    const char *const bad_times[] = {"30", "30 m", "1 h 30 min", "1:30", ".nan", "1e308 h", "s"};
    for (size_t i = 0; i < SS_COUNT(bad_times); i++)
        assert_true(isnan(quantity(bad_times[i], SSIO_TIME_S)));
    assert_true(isnan(quantity("5 s", SSIO_LENGTH_UM)));
    assert_true(isnan(quantity("5 um/", SSIO_RATE_UM_PER_MIN)));
}

static const char *nearest(const char *given)
{
    const char *const words[] = {"time", "temperature", "thickness", "side", "wet_etch"};
    ssio_suggestion suggestion = {.given = given};
    for (size_t i = 0; i < SS_COUNT(words); i++)
        ssio_suggestion_offer(&suggestion, words[i]);
    return suggestion.nearest ? suggestion.nearest : "none";
}

static void only_near_words_are_suggested(void **state)
{
    (void)state;
    assert_string_equal(nearest("tmie"), "time");
    assert_string_equal(nearest("temp"), "temperature");
    assert_string_equal(nearest("Thikness"), "thickness");
    assert_string_equal(nearest("wet-etch"), "wet_etch");
    assert_string_equal(nearest("colour"), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_stay_text),
        cmocka_unit_test(no_break_spaces_are_spaces),
        cmocka_unit_test(bad_yaml_names_its_line),
        cmocka_unit_test(overrides_change_add_and_remove),
        cmocka_unit_test(bad_overrides_are_quoted),
        cmocka_unit_test(damaged_files_give_a_tree_or_a_place),
        cmocka_unit_test(units_convert),
        cmocka_unit_test(only_near_words_are_suggested),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
