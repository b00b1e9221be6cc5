/* Eruptions on the device, each in a slot of the same size. */
#ifndef SS_LAVA_SLOTS_H
#define SS_LAVA_SLOTS_H

#include "core/compute.h"
#include "lava/eruption.h"

/* What all eruptions on one terrain share. */
typedef struct ss_lava_setting {
    surfsim_context *ctx;
    ss_ground ground;
    double datum_m; /* taken off heights on the device, which leaves floats more digits */
    ss_buffer terrain;
    bool is_double, is_isotropic, whole_space;
    uint32_t piece_tiles; /* for tests: unless 0, every step is spread, in launches of this size */
} ss_lava_setting;

static inline size_t ss_real_bytes(const ss_lava_setting *setting)
{
    return setting->is_double ? sizeof(double) : sizeof(float);
}

/* Makes a terrain for the device from heights on the setting's grid. */
surfsim_status ss_upload_terrain(const ss_lava_setting *setting, const double *height_m,
                                 ss_buffer *out);
surfsim_status ss_lava_kernel(const ss_lava_setting *setting, const char *name, ss_kernel **out);

/* A zeroed struct may be released. */
typedef struct ss_slots {
    const ss_lava_setting *setting;
    uint32_t count;
    ss_lava_sizes sizes;
    ss_buffer values, links, words, rules, controls, vents, tables;
    ss_eruption_control *states;   /* as last read */
    const ss_eruption **eruptions; /* NULL in an empty slot */
    bool is_stale;                 /* a run failed, so the device may be ahead of `states` */
    bool is_spread;                /* a step that is spread over launches may be under way */
    uint32_t launches_left;        /* of that step */
} ss_slots;

/* The kernel arguments that ERUPTION_PARAMETERS receives. */
#define SS_SLOTS(slots)                                                                            \
    SS_VALUE((slots).sizes), SS_BUFFER((slots).setting->terrain), SS_BUFFER((slots).values),       \
        SS_BUFFER((slots).links), SS_BUFFER((slots).words), SS_BUFFER((slots).rules),              \
        SS_BUFFER((slots).controls)

/* Release them whether or not this succeeds. */
surfsim_status ss_slots_create(const ss_lava_setting *setting, uint32_t count, ss_slots *out);
void ss_slots_release(ss_slots *slots);

/* Puts an eruption, which must outlive its stay, into a slot, to run until `end_step`. */
surfsim_status ss_slots_put(ss_slots *slots, uint32_t slot, const ss_eruption *eruption,
                            const ss_tile_set *tiles, uint32_t end_step);
surfsim_status ss_slots_take(const ss_slots *slots, uint32_t slot, ss_tile_set *out);
/* Lets an eruption that has got to its end step go on to another. */
surfsim_status ss_slots_extend(ss_slots *slots, uint32_t slot, uint32_t end_step);
/* Makes the room that any slot needs, and links the tiles that are new to the device. */
surfsim_status ss_slots_link(ss_slots *slots);
/* Runs every slot for a few hundredths of a second, and reads their states. */
surfsim_status ss_slots_run(ss_slots *slots);
/* First finishes a step that a failure has broken off. */
surfsim_status ss_slots_read_states(ss_slots *slots);

static inline bool ss_slot_has_stopped(const ss_slots *slots, uint32_t slot)
{
    return slots->states[slot].state == ERUPTION_IDLE ||
           slots->states[slot].state == ERUPTION_FINISHED;
}

/* Brings an eruption's step and `finished` up to date. One that finishes before a finite end step
 * is taken to have got there. */
void ss_slots_report(const ss_slots *slots, uint32_t slot, ss_eruption *eruption);

#endif
