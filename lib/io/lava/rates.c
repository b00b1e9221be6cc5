/* The forms of a vent's `rate`. */
#include "core/memory.h"
#include "io/input.h"
#include "io/lava/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct rate_keys {
    double constant_m3_per_s, volume_m3, duration_s, peak, every_s, scale;
    const char *column;
    int32_t in_steps;
} rate_keys;

surfsim_status ssio_lava_rates_add(surfsim_context *ctx, ssio_lava_rates *rates, double time_s,
                                   double rate_m3_per_s)
{
    SS_TRY(SS_RESERVE_NEXT(ctx, rates->times_s, rates->count));
    SS_TRY(SS_RESERVE_NEXT(ctx, rates->rates_m3_per_s, rates->count));
    rates->times_s[rates->count] = time_s;
    rates->rates_m3_per_s[rates->count++] = rate_m3_per_s;
    return SURFSIM_OK;
}

void ssio_lava_rates_release(ssio_lava_rates *rates)
{
    free(rates->times_s);
    free(rates->rates_m3_per_s);
    *rates = (ssio_lava_rates){0};
}

double ssio_lava_rates_volume_m3(const ssio_lava_rates *rates)
{
    double volume_m3 = 0;
    for (size_t i = 1; i < rates->count; i++)
        volume_m3 += (rates->times_s[i] - rates->times_s[i - 1]) *
                     (rates->rates_m3_per_s[i] + rates->rates_m3_per_s[i - 1]) / 2;
    return volume_m3;
}

static surfsim_status add_step(surfsim_context *ctx, ssio_lava_rates *rates, double from_s,
                               double to_s, double rate_m3_per_s)
{
    SS_TRY(ssio_lava_rates_add(ctx, rates, from_s, rate_m3_per_s));
    return ssio_lava_rates_add(ctx, rates, to_s, rate_m3_per_s);
}

static surfsim_status spread_volume(surfsim_context *ctx, const rate_keys *keys,
                                    ssio_lava_rates *out)
{
    const double mean_m3_per_s = keys->volume_m3 / keys->duration_s;
    if (isnan(keys->peak))
        return add_step(ctx, out, 0, keys->duration_s, mean_m3_per_s);
    SS_TRY(ssio_lava_rates_add(ctx, out, 0, 0));
    SS_TRY(ssio_lava_rates_add(ctx, out, keys->peak * keys->duration_s, 2 * mean_m3_per_s));
    return ssio_lava_rates_add(ctx, out, keys->duration_s, 0);
}

static surfsim_status read_amount(surfsim_context *ctx, const ssio_node *node,
                                  ssio_quantity quantity, double *value)
{
    ssio_field field = {quantity == SSIO_TIME_S ? "a time" : "a rate", .quantity = quantity,
                        .range = SSIO_NOT_NEGATIVE};
    field.number = value;
    return ssio_read_field(ctx, node, &field);
}

static bool is_whole(const char *text)
{
    return text && !text[strspn(text, "0123456789")];
}

/* A list of any length would take [1,5, 2,5] for four rates. */
static surfsim_status refuse_decimal_commas(surfsim_context *ctx, const ssio_node *list)
{
    const ssio_node *before = NULL;
    bool has_blanks = false;
    for (const ssio_node *item = list->first; item->next; item = item->next) {
        before = !before && item->next->touches_comma && is_whole(item->text) && item->next->text
                     ? item
                     : before;
        has_blanks |= !item->next->touches_comma;
    }
    if (!before || !has_blanks)
        return SURFSIM_OK;
    return ssio_node_fail(ctx, before,
                          "%.40s,%.40s could be one rate or two; write numbers with a decimal "
                          "point, and a blank after each comma",
                          before->text, before->next->text);
}

static surfsim_status read_steps(surfsim_context *ctx, const ssio_node *list, double every_s,
                                 ssio_lava_rates *out)
{
    if (list->kind != SSIO_NODE_LIST || list->count == 0)
        return ssio_node_fail(ctx, list, "steps needs a list of rates, such as [5, 3, 1]");
    SS_TRY(refuse_decimal_commas(ctx, list));
    size_t index = 0;
    for (const ssio_node *item = list->first; item; item = item->next, index++) {
        double rate = 0;
        SS_TRY(ssio_item_progress(ctx, index, list->count));
        SS_TRY(read_amount(ctx, item, SSIO_RATE_M3_PER_S, &rate));
        SS_TRY(add_step(ctx, out, (double)index * every_s, (double)(index + 1) * every_s, rate));
    }
    return SURFSIM_OK;
}

static surfsim_status read_points(surfsim_context *ctx, const ssio_node *list, ssio_lava_rates *out)
{
    static const char advice[] =
        "points needs two or more of [time, rate], such as [[0 h, 5], [12 h, 0]]";
    if (list->kind != SSIO_NODE_LIST || list->count < 2)
        return ssio_node_fail(ctx, list, "%s", advice);
    for (const ssio_node *item = list->first; item; item = item->next) {
        double time_s = 0, rate = 0;
        SS_TRY(ssio_item_progress(ctx, out->count, list->count));
        if (item->kind != SSIO_NODE_LIST || item->count != 2)
            return ssio_node_fail(ctx, item, "%s", advice);
        SS_TRY(read_amount(ctx, item->first, SSIO_TIME_S, &time_s));
        SS_TRY(read_amount(ctx, item->last, SSIO_RATE_M3_PER_S, &rate));
        if (out->count > 0 && time_s < out->times_s[out->count - 1])
            return ssio_node_fail(ctx, item, "the time %.80s is earlier than the one before it",
                                  item->first->text);
        SS_TRY(ssio_lava_rates_add(ctx, out, time_s, rate));
    }
    return SURFSIM_OK;
}

/* Each row holds until the next, and the last for as long as the one before it. */
static surfsim_status turn_into_steps(surfsim_context *ctx, ssio_lava_rates *rates)
{
    ssio_lava_rates rows = *rates;
    *rates = (ssio_lava_rates){0};
    surfsim_status status = SURFSIM_OK;
    const double *times_s = rows.times_s;
    for (size_t i = 0; rows.count > 1 && i < rows.count && status == SURFSIM_OK; i++) {
        const double to_s = i + 1 < rows.count ? times_s[i + 1] : 2 * times_s[i] - times_s[i - 1];
        status = add_step(ctx, rates, times_s[i], to_s, rows.rates_m3_per_s[i]);
    }
    ssio_lava_rates_release(&rows);
    return status;
}

static surfsim_status read_file(ssio_job *job, const ssio_node *node, const rate_keys *keys,
                                ssio_lava_rates *out)
{
    char *path;
    SS_TRY(ssio_lava_read_path(job, node, &path));
    const surfsim_status status = ssio_lava_read_rates_file(job->ctx, path, keys->column, out);
    free(path);
    SS_TRY(ssio_lava_blame(job->ctx, node, status));
    return keys->in_steps ? turn_into_steps(job->ctx, out) : SURFSIM_OK;
}

/* A form that --set gives displaces the file's, and with it the keys that went with that. */
static surfsim_status check_companions(surfsim_context *ctx, const ssio_node *map,
                                       const ssio_node *form)
{
    static const struct {
        const char *key, *forms;
        bool required;
    } companions[] = {{"duration", "constant or volume", true},
                      {"peak", "volume", false},
                      {"every", "steps", true},
                      {"column", "file", false},
                      {"between", "file", false}};
    for (size_t i = 0; i < SS_COUNT(companions); i++) {
        const ssio_node *given = ssio_node_find(map, companions[i].key);
        const bool belongs = strstr(companions[i].forms, form->key);
        if (belongs && companions[i].required && !given)
            return ssio_node_fail(ctx, form, "a rate with \"%s\" needs the key \"%s\"", form->key,
                                  companions[i].key);
        if (given && !belongs && (form->line > 0 || given->line == 0))
            return ssio_node_fail(ctx, given, "\"%s\" goes with %s, not with %s", given->key,
                                  companions[i].forms, form->key);
    }
    return SURFSIM_OK;
}

static surfsim_status read_keys(surfsim_context *ctx, const ssio_node *map, rate_keys *keys,
                                const ssio_node **form)
{
    static const char *const forms[] = {"constant", "volume", "steps", "points", "file", NULL};
    static const ssio_choice between[] = {{"linear", 0}, {"steps", 1}, {NULL, 0}};
    if (map->kind != SSIO_NODE_MAP)
        return ssio_node_fail(ctx, map,
                              "a rate is a map, such as {constant: 5, duration: 2 d} or "
                              "{file: rates.csv}");
    const ssio_field fields[] = {
        {"constant", .number = &keys->constant_m3_per_s, .quantity = SSIO_RATE_M3_PER_S,
         .range = SSIO_NOT_NEGATIVE},
        {"volume", .number = &keys->volume_m3, .quantity = SSIO_VOLUME_M3,
         .range = SSIO_NOT_NEGATIVE},
        {"duration", .number = &keys->duration_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE},
        {"peak", .number = &keys->peak, .range = SSIO_FRACTION},
        {"steps", .node = form},
        {"every", .number = &keys->every_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE},
        {"points", .node = form},
        {"file", .node = form},
        {"column", .text = &keys->column},
        {"between", .integer = &keys->in_steps, .choices = between},
        {"scale", .number = &keys->scale, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, map, forms, form));
    return check_companions(ctx, map, *form);
}

static surfsim_status read_form(ssio_job *job, const ssio_node *form, const rate_keys *keys,
                                ssio_lava_rates *out)
{
    if (strcmp(form->key, "constant") == 0)
        return add_step(job->ctx, out, 0, keys->duration_s, keys->constant_m3_per_s);
    if (strcmp(form->key, "volume") == 0)
        return spread_volume(job->ctx, keys, out);
    if (strcmp(form->key, "steps") == 0)
        return read_steps(job->ctx, form, keys->every_s, out);
    if (strcmp(form->key, "points") == 0)
        return read_points(job->ctx, form, out);
    return read_file(job, form, keys, out);
}

surfsim_status ssio_lava_read_rates(ssio_job *job, const ssio_node *map, ssio_lava_rates *out)
{
    rate_keys keys = {.peak = NAN, .scale = 1};
    const ssio_node *form = map;
    SS_TRY(read_keys(job->ctx, map, &keys, &form));
    SS_TRY(read_form(job, form, &keys, out));
    for (size_t i = 0; i < out->count; i++)
        out->rates_m3_per_s[i] *= keys.scale;
    /* The largest flood basalts have some 1e13 m³. */
    const double volume_m3 = ssio_lava_rates_volume_m3(out);
    if (!(volume_m3 <= 1e15))
        return ssio_node_fail(job->ctx, form, "these rates add up to %g m³; the limit is 1e15",
                              volume_m3);
    return SURFSIM_OK;
}
