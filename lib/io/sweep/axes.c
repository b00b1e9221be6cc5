#include "io/sweep/axes.h"

#include "core/ascii.h"
#include "core/memory.h"
#include "io/file.h"
#include "io/recipe/tree.h"
#include "io/typed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PART_BYTES = 64,
    MAX_KEY_BYTES = 256 /* each value holds a copy */
};
/* In steps: how near a range must come to its end to include it. */
static const double ROUNDING = 1e-9;

#define refuse(ctx, ...) ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, __VA_ARGS__)

static char *copy_trimmed(surfsim_context *ctx, const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return ssio_copy_text(ctx, start, (size_t)(end - start));
}

static surfsim_status unquote(surfsim_context *ctx, const char *given, char **text)
{
    ssio_node *node = NULL;
    if ((*given == '"' || *given == '\'') &&
        ssio_tree_parse_value(ctx, given, given, &node) != SURFSIM_OK)
        return refuse(ctx, "%.80s is not one whole quoted text", given);
    const char *plain = node && node->text ? node->text : given;
    *text = ssio_copy_text(ctx, plain, strlen(plain));
    ssio_tree_destroy(node);
    return *text ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}

static surfsim_status add_value(surfsim_context *ctx, ssio_axis *axis, const char *given)
{
    if (axis->count == SSIO_MAX_CASES)
        return refuse(ctx, "a sweep has at most %d cases", SSIO_MAX_CASES);
    SS_TRY(SS_RESERVE(ctx, axis->values, axis->capacity, axis->count + 1));
    ssio_axis_value *value = &axis->values[axis->count++];
    *value = (ssio_axis_value){NULL, NULL};
    const size_t bytes = strlen(axis->key) + strlen(given) + 2;
    SS_TRY(SSIO_ALLOC(ctx, value->assignment, bytes));
    ssio_format(value->assignment, bytes, "%s=%s", axis->key, given);
    return unquote(ctx, given, &value->text);
}

typedef struct range_part {
    double number;
    char unit[PART_BYTES];
} range_part;

static bool read_part(const char *start, size_t length, range_part *part)
{
    char text[PART_BYTES];
    const char *rest;
    ssio_format(text, sizeof text, "%.*s", (int)length, start);
    if (length >= sizeof text || !ssio_parse_number(text + strspn(text, " "), &rest, &part->number))
        return false;
    rest += strspn(rest, " ");
    size_t unit_length = strlen(rest);
    while (unit_length > 0 && rest[unit_length - 1] == ' ')
        unit_length--;
    ssio_format(part->unit, sizeof part->unit, "%.*s", (int)unit_length, rest);
    return true;
}

typedef struct range {
    range_part first, last, step;
    bool is_geometric;
} range;

/* Gives what follows FIRST..LAST, or NULL if the text is no range, as a path with ".." is not. */
static const char *read_ends(const char *text, range *out)
{
    const char *dots = strstr(text, "..");
    const size_t last_length = dots ? strcspn(dots + 2, ":") : 0;
    const bool is_range = dots && read_part(text, (size_t)(dots - text), &out->first) &&
                          read_part(dots + 2, last_length, &out->last);
    return is_range ? dots + 2 + last_length : NULL;
}

static surfsim_status read_step(surfsim_context *ctx, const char *text, range *out)
{
    const bool has_step = *text == ':';
    text += strspn(text, ": ");
    out->is_geometric = *text == 'x' || *text == 'X';
    text += out->is_geometric;
    if (!has_step || !read_part(text, strlen(text), &out->step))
        return refuse(ctx, "a range needs a step, as in 10..50:10, or a factor, as in 1..16:x2");
    const double step = out->step.number;
    if (!out->is_geometric)
        return step != 0 ? SURFSIM_OK : refuse(ctx, "the step of a range cannot be 0");
    if (step <= 0 || step == 1 || out->first.number <= 0 || out->last.number <= 0)
        return refuse(ctx, "a range by a factor needs numbers above 0, and a factor other than 1");
    return SURFSIM_OK;
}

static surfsim_status find_unit(surfsim_context *ctx, const range *given, const char **unit)
{
    const char *const units[] = {given->first.unit, given->last.unit, given->step.unit};
    *unit = "";
    for (size_t i = 0; i < SS_COUNT(units); i++) {
        if (units[i][0] && **unit && !ss_alike(units[i], *unit))
            return refuse(ctx, "a range has one unit, not both \"%s\" and \"%s\"", *unit, units[i]);
        *unit = units[i][0] ? units[i] : *unit;
    }
    return SURFSIM_OK;
}

/* The ends give the direction, whatever the step's sign. */
static surfsim_status add_range(surfsim_context *ctx, ssio_axis *axis, const range *given)
{
    const char *unit;
    SS_TRY(find_unit(ctx, given, &unit));
    const double first = given->first.number, last = given->last.number;
    const double span = given->is_geometric ? log(last / first) : last - first;
    const double step =
        copysign(given->is_geometric ? log(given->step.number) : given->step.number, span);
    if (!(span / step < SSIO_MAX_CASES))
        return refuse(ctx, "that makes %.3g cases; a sweep has at most %d cases",
                      floor(span / step + ROUNDING) + 1, SSIO_MAX_CASES);
    for (size_t i = 0; (double)i <= span / step + ROUNDING; i++) {
        const double way = (double)i * step;
        const double number = given->is_geometric ? first * exp(way) : first + way;
        const bool is_zero = !given->is_geometric && fabs(number) < ROUNDING * fabs(way);
        char text[2 * PART_BYTES];
        ssio_format(text, sizeof text, "%.12g%s%s", is_zero ? 0 : number, *unit ? " " : "", unit);
        SS_TRY(add_value(ctx, axis, text));
    }
    return SURFSIM_OK;
}

static surfsim_status add_item(surfsim_context *ctx, ssio_axis *axis, const char *item)
{
    if (!item[0])
        return refuse(ctx, "a value is empty");
    range given;
    const char *step = read_ends(item, &given);
    if (!step)
        return add_value(ctx, axis, item);
    if (strstr(item, "..."))
        return refuse(ctx, "a range has two dots, as in 10..50:10 or 1..0.5:0.1");
    SS_TRY(read_step(ctx, step, &given));
    return add_range(ctx, axis, &given);
}

/* The closing quote, or the last character if there is none. */
static const char *end_of_quoted(const char *at)
{
    const char quote = *at;
    while (at[1]) {
        at++;
        const bool is_escape = quote == '"' ? *at == '\\' && at[1] : *at == quote && at[1] == quote;
        if (is_escape)
            at++;
        else if (*at == quote)
            break;
    }
    return at;
}

/* As in an override, brackets and quotes count only in a value that starts with one. */
static const char *end_of_item(const char *at)
{
    at += strspn(at, " ");
    if (!*at || !strchr("[{\"'", *at))
        return at + strcspn(at, ",");
    char before = ',';
    for (int depth = 0; *at && (depth > 0 || *at != ','); at++) {
        if ((*at == '"' || *at == '\'') && strchr("[{,:", before))
            at = end_of_quoted(at);
        else
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (*at != ' ')
            before = *at;
    }
    return at;
}

static surfsim_status read_axis(surfsim_context *ctx, const char *request, ssio_axis *axis)
{
    const char *at = strchr(request, '=');
    if (!at)
        return refuse(ctx, "write KEY=VALUES, as in steps.2.time=10min,30min");
    if (at - request > MAX_KEY_BYTES)
        return refuse(ctx, "the key is longer than %d bytes", MAX_KEY_BYTES);
    axis->key = copy_trimmed(ctx, request, at);
    surfsim_status status = axis->key ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    while (*at && status == SURFSIM_OK) {
        const char *start = at + 1;
        at = end_of_item(start);
        char *item = copy_trimmed(ctx, start, at);
        status = item ? add_item(ctx, axis, item) : SURFSIM_ERR_MEMORY;
        free(item);
    }
    return status;
}

/* The names of a pass's values keep their letter case. */
static bool is_same_key(const char *one, const char *other)
{
    return strstr(one, ".set.") ? strcmp(one, other) == 0 : ss_alike(one, other);
}

static surfsim_status add_axis(surfsim_context *ctx, const char *request, ssio_axes *axes)
{
    ssio_axis *axis = &axes->axes[axes->count++];
    char *plain = ssio_copy_text(ctx, request, strlen(request));
    if (!plain)
        return SURFSIM_ERR_MEMORY;
    ssio_make_plain(plain);
    const surfsim_status status = read_axis(ctx, plain, axis);
    free(plain);
    SS_TRY(status);
    for (const ssio_axis *earlier = axes->axes; earlier < axis; earlier++)
        if (is_same_key(earlier->key, axis->key))
            return refuse(ctx, "that key is already varied; give all its values in one list");
    const double case_count = (double)axes->case_count * (double)axis->count;
    if (case_count > SSIO_MAX_CASES)
        return refuse(ctx, "that makes %.0f cases; a sweep has at most %d", case_count,
                      SSIO_MAX_CASES);
    axes->case_count *= axis->count;
    return SURFSIM_OK;
}

surfsim_status ssio_axes_read(surfsim_context *ctx, const char *const *requests, size_t count,
                              ssio_axes *out)
{
    if (count == 0 || count > SSIO_MAX_AXES)
        return refuse(ctx, "a sweep varies 1 to %d keys, as in --vary steps.2.time=10min,30min",
                      SSIO_MAX_AXES);
    out->case_count = 1;
    for (size_t i = 0; i < count; i++) {
        if (!requests || !requests[i])
            return refuse(ctx, "list %zu of the sweep is NULL", i + 1);
        const surfsim_status status = add_axis(ctx, requests[i], out);
        if (status != SURFSIM_OK)
            return ssio_fail(ctx, status, "--vary %.200s: %s", requests[i],
                             surfsim_context_message(ctx));
    }
    return SURFSIM_OK;
}

void ssio_axes_release(ssio_axes *axes)
{
    for (ssio_axis *axis = axes->axes; axis < axes->axes + axes->count; axis++) {
        for (size_t i = 0; i < axis->count; i++) {
            free(axis->values[i].assignment);
            free(axis->values[i].text);
        }
        free(axis->values);
        free(axis->key);
    }
}

const ssio_axis_value *ssio_axes_value(const ssio_axes *axes, size_t index, size_t axis)
{
    for (size_t later = axis + 1; later < axes->count; later++)
        index /= axes->axes[later].count;
    return &axes->axes[axis].values[index % axes->axes[axis].count];
}
