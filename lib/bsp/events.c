/* What kernels printed, recorded or failed at, as events and messages. */
#include "bsp/format.h"
#include "bsp/runtime.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_BYTES = 2048
};

surfsim_pass_event ss_bsp_event(const bsp_run *run, int kind, const bsp_token *at)
{
    return (surfsim_pass_event){.size = sizeof(surfsim_pass_event),
                                .kind = kind,
                                .line = at->line,
                                .column = at->column,
                                .superstep = run->superstep,
                                .thread = -1,
                                .other_thread = -1,
                                .file = run->pass->module->file,
                                .name = "",
                                .text = ""};
}

surfsim_status ss_bsp_report(const bsp_run *run, surfsim_pass_event *event, surfsim_status status)
{
    if (!run->params.event)
        return status;
    /* The callback may use the context. */
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s", surfsim_context_message(run->ctx));
    event->text = text;
    run->params.event(run->params.user, event);
    event->text = "";
    return ss_fail(run->ctx, status, "%s", text);
}

/* NULL if a stray pointer of the user's has spoilt the number. */
static const bsp_expression *site_of(const bsp_run *run, uint32_t site)
{
    const bsp_list *sites = &run->pass->module->sites;
    return site - 1 < sites->count ? sites->items[site - 1] : NULL;
}

static surfsim_pass_event event_at(const bsp_run *run, int kind, const bsp_expression *site)
{
    surfsim_pass_event event = ss_bsp_event(run, kind, site->token);
    if (site->variable)
        event.name = site->variable->token->text;
    return event;
}

static surfsim_status report_unchecked(const bsp_run *run, const bsp_expression *site)
{
    const int kind = site->kind == BSP_COPIES ? SURFSIM_PASS_BAD_COUNT
                     : site->variable         ? SURFSIM_PASS_OUT_OF_BOUNDS
                                              : SURFSIM_PASS_ZERO_DIVISOR;
    surfsim_pass_event event = event_at(run, kind, site);
    char cause[128];
    if (kind == SURFSIM_PASS_OUT_OF_BOUNDS)
        snprintf(cause, sizeof cause, "an index into '%s' is out of bounds", event.name);
    else
        snprintf(cause, sizeof cause, "%s",
                 kind == SURFSIM_PASS_BAD_COUNT ? "thread.fork is given a count out of range"
                                                : "an integer is divided by zero");
    return ss_bsp_report(run, &event,
                         ss_bsp_fail(run->pass->module, site->token,
                                     "%s; checked mode tells in which thread", cause));
}

static void explain(const bsp_run *run, const bsp_expression *site, const bsp_fault *fault,
                    const char *name, char cause[TEXT_BYTES])
{
    const long long index = fault->index;
    if (fault->kind == BSP_OUT_OF_BOUNDS)
        snprintf(cause, TEXT_BYTES, "%s index %lld of '%s', which has %u element(s)",
                 site->kind == BSP_INDEX ? "uses"
                 : site->writes          ? "writes"
                                         : "reads",
                 index, name, fault->length);
    else if (fault->kind == BSP_UNSET && site->kind == BSP_ELEMENT)
        snprintf(cause, TEXT_BYTES, "reads %s[%lld], which has not been set", name, index);
    else if (fault->kind == BSP_UNSET)
        snprintf(cause, TEXT_BYTES, "reads '%s', which has not been set", name);
    else if (fault->kind == BSP_ASSERTION)
        snprintf(cause, TEXT_BYTES, "fails the assertion: %s", site->text);
    else if (fault->kind == BSP_ZERO_DIVISOR)
        snprintf(cause, TEXT_BYTES, "divides an integer by zero");
    else if (fault->kind == BSP_ENDLESS_LOOP)
        snprintf(cause, TEXT_BYTES, "is still in this loop after %llu trips",
                 (unsigned long long)run->params.max_trips);
    else
        snprintf(cause, TEXT_BYTES, "asks for %lld copies; the count must be from 0 to %d", index,
                 BSP_MAX_COUNT);
}

static surfsim_status find_fault(const bsp_run *run, bsp_fault *out)
{
    const ss_buffer *buffer = &run->pass->faults;
    void *mapped;
    SS_TRY(ss_buffer_map(run->ctx, buffer, SS_READ, &mapped));
    const bsp_fault *faults = mapped;
    for (size_t f = 0; f < buffer->bytes / sizeof *faults; f++)
        if (faults[f].site && faults[f].rank_plus_1 == run->status.failure)
            *out = faults[f];
    ss_buffer_unmap(run->ctx, buffer, mapped);
    return SURFSIM_OK;
}

surfsim_status ss_bsp_report_failure(const bsp_run *run)
{
    const surfsim_module *module = run->pass->module;
    bsp_fault fault = {.site = module->checked ? 0 : run->status.failure};
    if (module->checked)
        SS_TRY(find_fault(run, &fault));
    const bsp_expression *site = site_of(run, fault.site);
    if (!site)
        return ss_bsp_fail(module, run->pass->plan->token, "the pass has damaged its own state");
    if (!module->checked)
        return report_unchecked(run, site);
    surfsim_pass_event event = event_at(run, (int)fault.kind, site);
    event.thread = (int64_t)fault.rank_plus_1 - 1;
    event.index = fault.index;
    char who[32] = "the pass", cause[TEXT_BYTES];
    if (event.thread >= 0)
        snprintf(who, sizeof who, "thread %lld", (long long)event.thread);
    explain(run, site, &fault, event.name, cause);
    return ss_bsp_report(run, &event, ss_bsp_fail(module, site->token, "%s %s", who, cause));
}

static int by_rank_and_time(const void *first, const void *second)
{
    const bsp_record *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return SS_ORDER(a->sequence, b->sequence);
}

static void report_record(const bsp_run *run, const bsp_record *record)
{
    const bsp_expression *site = site_of(run, record->site);
    if (!site)
        return;
    surfsim_pass_event event = event_at(run, (int)record->kind, site);
    event.thread = record->rank;
    event.index = record->index;
    char text[TEXT_BYTES];
    double values[BSP_RECORD_WORDS];
    if (site->kind == BSP_PRINTF) {
        ss_bsp_apply_format(run->ctx, site->text, record->values, run->pass->module->has_double,
                            text, sizeof text);
        event.text = text;
    } else if (site->type && site->type->scalar) {
        event.values = values;
        event.value_count = (size_t)site->type->components;
        for (size_t v = 0; v < event.value_count; v++)
            values[v] = ss_bsp_read_number(site->type->scalar, record->values, v);
    }
    run->params.event(run->params.user, &event);
}

surfsim_status ss_bsp_report_records(bsp_run *run)
{
    const bsp_status *status = &run->status;
    const size_t count = SS_MIN(status->records, status->max_records);
    run->lost_events += status->records - count;
    if (count == 0)
        return SURFSIM_OK;
    bsp_record *records;
    SS_TRY(SS_ALLOC(run->ctx, records, count));
    const surfsim_status read =
        ss_buffer_read(run->ctx, &run->pass->records, 0, count * sizeof *records, records);
    if (read == SURFSIM_OK) {
        qsort(records, count, sizeof *records, by_rank_and_time);
        /* How many threads above the one that failed have run depends on the device. */
        for (size_t r = 0; r < count && (uint32_t)(records[r].rank + 1) <= status->failure; r++)
            report_record(run, &records[r]);
    }
    free(records);
    return read;
}

surfsim_status ss_bsp_report_order(bsp_run *run, const bsp_token *at, const ss_buffer *order)
{
    const surfsim_pass_run_params *params = &run->params;
    if (run->status.recorded != BSP_NONE || !params->event || run->size == 0)
        return SURFSIM_OK;
    void *mapped;
    SS_TRY(ss_buffer_map(run->ctx, order, SS_READ, &mapped));
    surfsim_pass_event event = ss_bsp_event(run, SURFSIM_PASS_RENUMBERED, at);
    uint64_t count = 0;
    for (event.thread = SS_MAX(params->first_thread, 0);
         event.thread < run->size && event.thread <= params->last_thread; event.thread++) {
        event.index = ((const uint32_t *)mapped)[event.thread];
        if (event.index < params->first_index || event.index > params->last_index)
            continue;
        if (count++ < params->max_events)
            params->event(params->user, &event);
        else
            run->lost_events++;
    }
    ss_buffer_unmap(run->ctx, order, mapped);
    return SURFSIM_OK;
}
