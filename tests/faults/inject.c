#include "faults/inject.h"

#include <pthread.h>

bool inject_expects_known_programs;
const char *_Atomic inject_misuse;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fault_order order;
static size_t points_seen;
static fault_point fired;
static _Atomic bool memory_is_short, device_is_lost, host_has_cancelled, releases_fail;

void inject_begin(fault_order given)
{
    order = given;
    points_seen = 0;
    fired.function = NULL;
}

const fault_point *inject_end(void)
{
    order = (fault_order){0};
    return fired.function ? &fired : NULL;
}

void inject_fail_releases(void)
{
    releases_fail = true;
}

void inject_heal(void)
{
    memory_is_short = device_is_lost = host_has_cancelled = releases_fail = false;
}

bool inject_device_is_lost(void)
{
    return device_is_lost;
}

static void record(fault_points *points, const fault_point *point)
{
    if (points->count == points->room) {
        points->room = 2 * points->room + 256;
        points->items = real_realloc(points->items, points->room * sizeof *points->items);
    }
    points->items[points->count++] = *point;
}

static bool is_target(fault_kind kind, const char *function)
{
    static _Thread_local bool has_just_fired;
    fired.precedes_release |= has_just_fired && kind == FAULT_RELEASE;
    const size_t within = kind == FAULT_RELEASE ? SIZE_MAX : points_seen++;
    const bool fires = order.target && order.target->within == within;
    has_just_fired = fires;
    if (!order.record && !fires)
        return false;
    fault_point here = {.function = function, .kind = kind, .call = order.call, .within = within};
    trace_take(&here.chain);
    here.path = trace_hash(&here.chain) + order.call;
    if (order.record)
        record(order.record, &here);
    if (fires)
        fired = here;
    return fires;
}

bool inject_fails(fault_kind kind, const char *function)
{
    _Atomic bool *is_broken = kind == FAULT_CANCEL   ? &host_has_cancelled
                              : kind >= FAULT_OPENCL ? &device_is_lost
                                                     : &memory_is_short;
    pthread_mutex_lock(&lock);
    const bool fires = is_target(kind, function);
    if (fires && order.lasts)
        *is_broken = true;
    pthread_mutex_unlock(&lock);
    return fires || *is_broken || (kind == FAULT_RELEASE && releases_fail);
}
