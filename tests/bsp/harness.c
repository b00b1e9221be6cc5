#include "bsp/harness.h"

#include "bsp/compiler.h"

#include <stdio.h>
#include <stdlib.h>

char *read_pass_file(const char *name)
{
    enum {
        ROOM = 1 << 14
    };
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", PASS_FOLDER, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char *text = calloc(ROOM, 1);
    assert_in_range(fread(text, 1, ROOM, file), 1, ROOM - 1);
    fclose(file);
    return text;
}

surfsim_module *compile_text(const char *text, bool checked, bool unoptimised)
{
    const surfsim_module_params params = {sizeof params, "test.pass", checked, 0};
    surfsim_module *module;
    assert_ok(ss_module_create(ctx, &params, text, strlen(text), !unoptimised, &module));
    return module;
}

surfsim_module *compile_file(const char *name, bool checked)
{
    char *text = read_pass_file(name);
    surfsim_module *module = compile_text(text, checked, false);
    free(text);
    return module;
}

surfsim_pass *open_pass(surfsim_module *module, const char *name)
{
    surfsim_pass *pass;
    assert_ok(surfsim_pass_create(module, name, &pass));
    return pass;
}

void bind_row(surfsim_pass *pass, const char *name, surfsim_type type, const void *data, int count)
{
    const surfsim_view view = {sizeof view, data, {count}, .type = (int32_t)type};
    assert_ok(surfsim_pass_bind_array(pass, name, &view));
}

void set_scalar(surfsim_pass *pass, const char *name, double value)
{
    assert_ok(surfsim_pass_set(pass, name, &value, 1));
}

double scalar_of(const surfsim_pass *pass, const char *name)
{
    double value;
    assert_ok(surfsim_pass_get(pass, name, &value, 1));
    return value;
}

void read_array(surfsim_pass *pass, const char *name, void *numbers, int count)
{
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_pass_map(pass, name, &view));
    assert_int_equal(view.shape[0] * view.shape[1] * view.shape[2] * view.components, count);
    memcpy(numbers, view.data, 4 * (size_t)count);
    surfsim_pass_unmap(pass, &view);
}

void assert_array(surfsim_pass *pass, const char *name, const void *expected, int count)
{
    int32_t *found = test_calloc((size_t)count + 1, sizeof *found);
    read_array(pass, name, found, count);
    assert_memory_equal(found, expected, 4 * (size_t)count);
    test_free(found);
}

int random_below(uint64_t *seed, int bound)
{
    return (int)(test_random(seed) * bound);
}
