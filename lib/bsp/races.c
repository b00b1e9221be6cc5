/* Races. For each element, every site that reaches it leaves its least and its greatest rank, so
 * what is found does not depend on the order in which threads ran. */
#include "bsp/runtime.h"

#include <stdlib.h>

extern const ss_program ss_program_pass_columns;

typedef struct access {
    const bsp_expression *site;
    uint32_t thread;
} access;

/* The least rank at a site, or the greatest. NULL if no thread came. */
static access access_at(const bsp_use *use, const uint32_t *ranks, size_t end)
{
    const size_t slot = end / 2;
    if (ranks[2 * slot] == 0)
        return (access){0};
    return (access){use->accesses.items[slot],
                    end % 2 ? ranks[2 * slot] - 1 : ~ranks[2 * slot + 1]};
}

static const char *verb_of(const bsp_expression *site)
{
    return site->is_atomic ? "changes it atomically" : site->writes ? "writes it" : "reads it";
}

static surfsim_status report(const bsp_run *run, access writer, access other)
{
    surfsim_pass_event event = ss_bsp_event(run, SURFSIM_PASS_RACE, writer.site->token);
    event.name = writer.site->variable->token->text;
    event.index = run->status.first_race;
    event.thread = writer.thread;
    event.other_thread = other.thread;
    event.other_line = other.site->token->line;
    return ss_bsp_report(
        run, &event,
        ss_bsp_fail(run->pass->module, writer.site->token,
                    "a race on %s[%u]: thread %u %s here and thread %u %s on line %d, with no "
                    "barrier between (%u element(s) in all)",
                    event.name, run->status.first_race, writer.thread, verb_of(writer.site),
                    other.thread, verb_of(other.site), event.other_line, run->status.races));
}

static surfsim_status report_pair(const bsp_run *run, const bsp_use *use, const uint32_t *ranks)
{
    const size_t ends = 2 * use->accesses.count;
    for (size_t w = 0; w < ends; w++) {
        const access writer = access_at(use, ranks, w);
        for (size_t o = 0; writer.site && writer.site->writes && o < ends; o++) {
            const access other = access_at(use, ranks, o);
            if (other.site && other.thread != writer.thread &&
                !(other.site->is_atomic && writer.site->is_atomic))
                return report(run, writer, other);
        }
    }
    return SURFSIM_OK;
}

/* `room` has two words for each site. */
static surfsim_status search(bsp_run *run, const bsp_use *use, const ss_buffer *shadow, void *room,
                             ss_buffer *hows)
{
    surfsim_context *ctx = run->ctx;
    const size_t sites = use->accesses.count, bytes = 2 * sizeof(uint32_t) * sites;
    BSP_EACH (const bsp_expression, site, use->accesses)
        ((unsigned char *)room)[site_at] = (unsigned char)(site->writes | !site->is_atomic << 1);
    SS_TRY(ss_buffer_create_from(ctx, room, sites, hows));
    SS_TRY(SS_RUN(ctx, &ss_program_pass_columns, "find_races",
                  run->pass->arrays[use->variable->number].length, SS_BUFFER(*shadow),
                  SS_UINT((uint32_t)sites), SS_BUFFER(*hows), SS_BUFFER(run->pass->uniforms)));
    SS_TRY(ss_bsp_wait(run));
    if (run->status.races == 0)
        return SURFSIM_OK;
    SS_TRY(ss_buffer_read(ctx, shadow, run->status.first_race * bytes, bytes, room));
    return report_pair(run, use, room);
}

surfsim_status ss_bsp_find_race(bsp_run *run, const bsp_use *use, const ss_buffer *shadow)
{
    uint32_t *room;
    SS_TRY(SS_ALLOC(run->ctx, room, 2 * use->accesses.count));
    ss_buffer hows = {0};
    const surfsim_status status = search(run, use, shadow, room, &hows);
    ss_buffer_release(run->ctx, &hows);
    free(room);
    return status;
}
