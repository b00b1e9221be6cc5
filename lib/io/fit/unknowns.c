#include "io/fit/unknowns.h"

#include "io/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_BYTES = 64
};
/* How far from its start a value without bounds may go. */
static const double WIDEST_FACTOR = 1000;

#define refuse(ctx, ...) ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, __VA_ARGS__)

void ssio_unknown_name(ssio_unknown *unknown, const char *request)
{
    ssio_format(unknown->key, sizeof unknown->key, "%.*s", (int)strcspn(request, "="), request);
}

static surfsim_status add_to_tree(surfsim_context *ctx, ssio_unknown *unknown, ssio_node *root)
{
    if (unknown->kind.guess == 0)
        return refuse(ctx,
                      "the recipe has no such value; check the path, or give a start with --set");
    ssio_format(unknown->origin, sizeof unknown->origin, "%s=%.4g %s", unknown->key,
                unknown->kind.guess, unknown->kind.unit);
    return ssio_tree_override(ctx, root, unknown->origin);
}

static surfsim_status read_start(surfsim_context *ctx, ssio_unknown *unknown, ssio_node *node)
{
    const bool is_ramp = ssio_node_find(node, "from") && ssio_node_find(node, "to");
    unknown->nodes[0] = is_ramp ? ssio_node_find(node, "from") : node;
    unknown->nodes[1] = is_ramp ? ssio_node_find(node, "to") : NULL;
    double ends[2] = {0, 0};
    for (int i = 0; i < 1 + is_ramp; i++) {
        const char *text = unknown->nodes[i] ? unknown->nodes[i]->text : NULL;
        if (!text || !ssio_parse_quantity(text, unknown->kind.quantity, &ends[i]))
            return refuse(ctx, "the recipe has neither a finite number nor a ramp there");
    }
    unknown->start = fmax(ends[0], ends[1]);
    if (unknown->start <= 0)
        return refuse(ctx, "it is %g in the recipe; give a start above 0 with --set",
                      unknown->start);
    for (int i = 0; i < 2; i++)
        unknown->shares[i] = ends[i] / unknown->start;
    return SURFSIM_OK;
}

static surfsim_status read_bounds(surfsim_context *ctx, ssio_fittable *kind, const char *range)
{
    const char *dots = strstr(range, "..");
    char first[SSIO_KEY_BYTES];
    double low, high;
    ssio_format(first, sizeof first, "%.*s", dots ? (int)(dots - range) : 0, range);
    if (!dots || dots[2] == '.' || !ssio_parse_quantity(first, kind->quantity, &low) ||
        !ssio_parse_quantity(dots + 2, kind->quantity, &high) || low < 0 || low >= high)
        return refuse(ctx, "bounds are written LOW..HIGH with 0 <= LOW < HIGH, and each is %s",
                      ssio_quantity_description(kind->quantity));
    if (low >= kind->high || high <= kind->low)
        return refuse(ctx, "in this recipe it can only lie between %g and %g", kind->low,
                      kind->high);
    kind->low = fmax(kind->low, low);
    kind->high = fmin(kind->high, high);
    return SURFSIM_OK;
}

surfsim_status ssio_unknown_bind(surfsim_context *ctx, ssio_unknown *unknown, const char *request,
                                 ssio_node *root)
{
    if (!ssio_tree_find(root, unknown->key))
        SS_TRY(add_to_tree(ctx, unknown, root));
    SS_TRY(read_start(ctx, unknown, ssio_tree_find(root, unknown->key)));
    ssio_fittable *kind = &unknown->kind;
    const char *equals = strchr(request, '=');
    if (equals)
        SS_TRY(read_bounds(ctx, kind, equals + 1));
    unknown->start = fmin(fmax(unknown->start, kind->low), kind->high);
    if (kind->low == 0)
        kind->low = unknown->start / WIDEST_FACTOR;
    if (isinf(kind->high))
        kind->high = unknown->start * WIDEST_FACTOR;
    return SURFSIM_OK;
}

bool ssio_unknowns_overlap(const ssio_unknown *one, const ssio_unknown *other)
{
    for (int i = 0; i < 4; i++)
        if (one->nodes[i / 2] && one->nodes[i / 2] == other->nodes[i % 2])
            return true;
    return false;
}

static double round_to_four_digits(double value)
{
    char text[NUMBER_BYTES];
    ssio_format(text, sizeof text, "%.4g", value);
    ssio_parse_number(text, NULL, &value);
    return value;
}

double ssio_unknown_value(const ssio_unknown *unknown, double x)
{
    const double low = unknown->kind.low, high = unknown->kind.high;
    if (x <= log(low) || x >= log(high))
        return x <= log(low) ? low : high;
    return fmin(fmax(round_to_four_digits(exp(x)), low), high);
}

surfsim_status ssio_unknown_set(surfsim_context *ctx, const ssio_unknown *unknown, double x)
{
    const char *unit = unknown->kind.unit;
    for (int i = 0; i < 2 && unknown->nodes[i]; i++) {
        const double value = unknown->shares[i] * ssio_unknown_value(unknown, x);
        char text[NUMBER_BYTES];
        ssio_format(text, sizeof text, "%.12g%s%s",
                    unknown->shares[i] == 1 ? value : round_to_four_digits(value),
                    unit[0] ? " " : "", unit);
        SS_TRY(ssio_node_set_text(ctx, unknown->nodes[i], text));
    }
    return SURFSIM_OK;
}
