#include "running.h"

surfsim_tectonics *start_case(const model_case *c)
{
    surfsim_tectonics *run = NULL;
    assert_ok(surfsim_tectonics_create(ctx, &c->params, &run));
    return run;
}

surfsim_status try_steps(surfsim_tectonics *run, uint64_t steps)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = steps;
    return surfsim_tectonics_advance_to(run, &goal);
}

void run_to(surfsim_tectonics *run, uint64_t steps)
{
    assert_ok(try_steps(run, steps));
    assert_int_equal(info_of(run).time_steps, steps);
}

surfsim_tectonics_info info_of(surfsim_tectonics *run)
{
    surfsim_tectonics_info info = {.size = sizeof info};
    assert_ok(surfsim_tectonics_describe(run, &info));
    return info;
}

surfsim_tectonics_totals totals_of(surfsim_tectonics *run)
{
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    assert_ok(surfsim_tectonics_measure(run, &totals));
    return totals;
}

static size_t bytes_of(const surfsim_view *view)
{
    return (size_t)view->shape[0] * (size_t)view->components *
           (view->type == SURFSIM_UINT32 ? 4 : 8);
}

void *copy_field(surfsim_tectonics *run, const char *name, size_t *count)
{
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_tectonics_map(run, name, &view));
    void *copy = memcpy(test_malloc(bytes_of(&view)), view.data, bytes_of(&view));
    if (count)
        *count = (size_t)view.shape[0] * (size_t)view.components;
    surfsim_tectonics_unmap(run, &view);
    return copy;
}

void assert_same_bits(surfsim_tectonics *one, surfsim_tectonics *other)
{
    const surfsim_tectonics_info first = info_of(one), second = info_of(other);
    assert_true(first.time_steps == second.time_steps &&
                first.element_steps == second.element_steps);
    assert_true(first.time_s == second.time_s && first.time_step_s == second.time_step_s);
    for (size_t index = 0; index < first.field_count; index++) {
        surfsim_field_info field = {.size = sizeof field};
        surfsim_view a = {.size = sizeof a}, b = a;
        assert_ok(surfsim_tectonics_field(one, index, &field));
        assert_ok(surfsim_tectonics_map(one, field.name, &a));
        assert_ok(surfsim_tectonics_map(other, field.name, &b));
        if (bytes_of(&a) != bytes_of(&b) || memcmp(a.data, b.data, bytes_of(&a)) != 0)
            fail_msg("the field %s differs", field.name);
        surfsim_tectonics_unmap(one, &a);
        surfsim_tectonics_unmap(other, &b);
    }
}

double relative_distance(const double *a, const double *b, const double *origin, size_t count)
{
    double apart = 0, whole = 0;
    for (size_t at = 0; at < count; at++) {
        apart += pow(a[at] - b[at], 2);
        whole += pow(b[at] - (origin ? origin[at] : 0), 2);
    }
    return apart == 0 ? 0 : sqrt(apart / whole);
}

double field_distance(surfsim_tectonics *run, const char *name, const void *expected,
                      const void *origin)
{
    size_t count;
    double *values = copy_field(run, name, &count);
    const double distance = relative_distance(values, expected, origin, count);
    test_free(values);
    return distance;
}
