#include "faults/inject.h"

#include <pthread.h>

bool inject_expects_known_programs;
const char *_Atomic inject_misuse;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fault_order order;
static size_t points_seen;
static bool has_fired;
static _Atomic bool memory_is_short, device_is_lost, host_has_cancelled;

void inject_begin(fault_order given)
{
    order = given;
    points_seen = 0;
    has_fired = false;
}

bool inject_end(void)
{
    order = (fault_order){0};
    return has_fired;
}

void inject_heal(void)
{
    memory_is_short = device_is_lost = host_has_cancelled = false;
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
    const size_t within = points_seen++;
    if (!order.record && !(order.target && order.target->within == within))
        return false;
    fault_point here = {.function = function, .kind = kind, .call = order.call, .within = within};
    trace_take(&here.chain);
    here.path = trace_hash(&here.chain) + order.call;
    if (order.record)
        record(order.record, &here);
    return order.target && (!order.checks_path || here.path == order.target->path);
}

bool inject_fails(fault_kind kind, const char *function)
{
    _Atomic bool *is_broken = kind == FAULT_OPENCL   ? &device_is_lost
                              : kind == FAULT_CANCEL ? &host_has_cancelled
                                                     : &memory_is_short;
    pthread_mutex_lock(&lock);
    const bool fires = is_target(kind, function);
    has_fired |= fires;
    if (fires && order.lasts)
        *is_broken = true;
    pthread_mutex_unlock(&lock);
    return fires || *is_broken;
}
