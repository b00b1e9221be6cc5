#include "lava/slots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const ss_program ss_program_lava;

enum {
    MOST_TILE_BITS = 29
};

static void write_reals(const ss_lava_setting *setting, const double *from, size_t count,
                        double less, void *to)
{
    for (size_t n = 0; n < count; n++) {
        if (setting->is_double)
            ((double *)to)[n] = from[n] - less;
        else
            ((float *)to)[n] = (float)(from[n] - less);
    }
}

static void read_reals(const ss_lava_setting *setting, const void *from, size_t count, double *to)
{
    for (size_t n = 0; n < count; n++)
        to[n] = setting->is_double ? ((const double *)from)[n] : ((const float *)from)[n];
}

surfsim_status ss_upload_terrain(const ss_lava_setting *setting, const double *height_m,
                                 ss_buffer *out)
{
    const size_t count = ss_ground_cells(&setting->ground);
    void *mapped = NULL;
    SS_TRY(ss_buffer_create_dense(setting->ctx, count * ss_real_bytes(setting), out));
    surfsim_status status = ss_buffer_map(setting->ctx, out, SS_OVERWRITE, &mapped);
    for (size_t first = 0; first < count && status == SURFSIM_OK; first += SS_CELLS_AT_ONCE) {
        const size_t part = SS_MIN(count - first, SS_CELLS_AT_ONCE);
        write_reals(setting, height_m + first, part, setting->datum_m,
                    (char *)mapped + first * ss_real_bytes(setting));
        status = first + part < count ? ss_progress(setting->ctx, 0) : SURFSIM_OK;
    }
    ss_buffer_unmap(setting->ctx, out, mapped);
    if (status != SURFSIM_OK)
        ss_buffer_release(setting->ctx, out);
    return status;
}

surfsim_status ss_lava_kernel(const ss_lava_setting *setting, const char *name, ss_kernel **out)
{
    char options[48];
    snprintf(options, sizeof options, "-DDOUBLE=%d -DISOTROPIC=%d", setting->is_double,
             setting->is_isotropic);
    return ss_kernel_get(setting->ctx, &ss_program_lava, options, name, out);
}

surfsim_status ss_slots_create(const ss_lava_setting *setting, uint32_t count, ss_slots *out)
{
    surfsim_context *ctx = setting->ctx;
    const ss_ground *ground = &setting->ground;
    *out = (ss_slots){.setting = setting,
                      .count = count,
                      .sizes = {ground->columns, ground->rows, (int)ss_tiles_across(ground),
                                (int)ss_tiles_down(ground), .whole_space = setting->whole_space}};
    SS_TRY(SS_ALLOC(ctx, out->states, count));
    out->eruptions = ss_alloc(ctx, count, sizeof(const ss_eruption *));
    if (!out->eruptions)
        return SURFSIM_ERR_MEMORY;
    SS_TRY(ss_buffer_create_zeroed(ctx, (size_t)count * RULE_VALUES * ss_real_bytes(setting),
                                   &out->rules));
    return ss_buffer_create_zeroed(ctx, count * sizeof *out->states, &out->controls);
}

void ss_slots_release(ss_slots *slots)
{
    ss_buffer *buffers[] = {&slots->values,   &slots->links, &slots->words, &slots->rules,
                            &slots->controls, &slots->vents, &slots->tables};
    for (size_t b = 0; slots->setting && b < SS_COUNT(buffers); b++)
        ss_buffer_release(slots->setting->ctx, buffers[b]);
    free(slots->states);
    free(slots->eruptions);
    *slots = (ss_slots){0};
}

static surfsim_status write_state(const ss_slots *slots, uint32_t slot)
{
    return ss_buffer_write(slots->setting->ctx, &slots->controls, slot * sizeof *slots->states,
                           sizeof *slots->states, &slots->states[slot]);
}

/* Gives each slot's part of a buffer more bytes, and keeps what it held. */
static surfsim_status widen(const ss_slots *slots, const ss_buffer *buffer, size_t old_bytes,
                            size_t bytes, ss_buffer *out)
{
    surfsim_context *ctx = slots->setting->ctx;
    /* Most of a batch's room is never used. */
    SS_TRY(slots->count == 1 ? ss_buffer_create_dense(ctx, bytes, out)
                             : ss_buffer_create(ctx, slots->count * bytes, out));
    for (size_t slot = 0; slot < slots->count; slot++)
        if (slots->eruptions[slot])
            SS_TRY(ss_buffer_copy(ctx, buffer, slot * old_bytes, old_bytes, out, slot * bytes));
    return SURFSIM_OK;
}

/* Afterwards every eruption that has not stopped is linked again. */
static surfsim_status make_room_for_tiles(ss_slots *slots, uint32_t bits)
{
    surfsim_context *ctx = slots->setting->ctx;
    if (bits > MOST_TILE_BITS)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the lava covers too many cells; use larger ones");
    const size_t old = slots->values.memory ? (size_t)1 << slots->sizes.tile_bits : 0,
                 room = (size_t)1 << bits;
    const size_t tile_bytes = (size_t)TILE_VALUES * ss_real_bytes(slots->setting);
    ss_buffer wider[3] = {0};
    surfsim_status status =
        widen(slots, &slots->values, old * tile_bytes, room * tile_bytes, &wider[0]);
    if (status == SURFSIM_OK)
        status = widen(slots, &slots->links, old * sizeof(ss_tile_links),
                       room * sizeof(ss_tile_links), &wider[1]);
    if (status == SURFSIM_OK)
        status =
            ss_buffer_create(ctx, slots->count * room * TILE_WORDS * sizeof(uint32_t), &wider[2]);
    if (status == SURFSIM_OK) {
        ss_buffer_swap(&slots->values, &wider[0]);
        ss_buffer_swap(&slots->links, &wider[1]);
        ss_buffer_swap(&slots->words, &wider[2]);
        slots->sizes.tile_bits = bits;
        for (uint32_t slot = 0; slot < slots->count; slot++)
            if (!ss_slot_has_stopped(slots, slot))
                slots->states[slot].state = ERUPTION_FRESH;
        status = ss_buffer_write(ctx, &slots->controls, 0, slots->count * sizeof *slots->states,
                                 slots->states);
    }
    for (size_t b = 0; b < SS_COUNT(wider); b++)
        ss_buffer_release(ctx, &wider[b]);
    return status;
}

static surfsim_status make_room(ss_slots *slots, ss_buffer *buffer, size_t item_bytes,
                                uint32_t *room, size_t wanted)
{
    if (buffer->memory && wanted <= *room)
        return SURFSIM_OK;
    ss_buffer wider;
    const surfsim_status status =
        widen(slots, buffer, *room * item_bytes, wanted * item_bytes, &wider);
    if (status == SURFSIM_OK) {
        ss_buffer_swap(buffer, &wider);
        *room = (uint32_t)wanted;
    }
    ss_buffer_release(slots->setting->ctx, &wider);
    return status;
}

static surfsim_status write_values(const ss_slots *slots, const ss_buffer *buffer, size_t first,
                                   const double *values, size_t count)
{
    const ss_lava_setting *setting = slots->setting;
    void *reals = ss_alloc(setting->ctx, count, ss_real_bytes(setting));
    if (!reals)
        return SURFSIM_ERR_MEMORY;
    write_reals(setting, values, count, 0, reals);
    const surfsim_status status =
        ss_buffer_write(setting->ctx, buffer, first * ss_real_bytes(setting),
                        count * ss_real_bytes(setting), reals);
    free(reals);
    return status;
}

/* By cell, and within a cell by the order in `tile`. */
static int compare_vents(const void *a, const void *b)
{
    const ss_vent_cell *one = a, *other = b;
    return one->key != other->key     ? SS_ORDER(one->key, other->key)
           : one->cell != other->cell ? SS_ORDER(one->cell, other->cell)
                                      : SS_ORDER(one->tile, other->tile);
}

static surfsim_status write_vents(const ss_slots *slots, uint32_t slot, const ss_emission *emission)
{
    ss_vent_cell *sorted;
    SS_TRY(SS_ALLOC(slots->setting->ctx, sorted, emission->cell_count));
    for (uint32_t v = 0; v < emission->cell_count; v++) {
        sorted[v] = emission->cells[v];
        sorted[v].tile = v;
    }
    qsort(sorted, emission->cell_count, sizeof *sorted, compare_vents);
    const surfsim_status status = ss_buffer_write(
        slots->setting->ctx, &slots->vents, (size_t)slot * slots->sizes.vents * sizeof *sorted,
        emission->cell_count * sizeof *sorted, sorted);
    free(sorted);
    return status;
}

static surfsim_status write_emission(ss_slots *slots, uint32_t slot, const ss_emission *emission)
{
    ss_lava_sizes *sizes = &slots->sizes;
    SS_TRY(
        make_room(slots, &slots->vents, sizeof(ss_vent_cell), &sizes->vents, emission->cell_count));
    SS_TRY(make_room(slots, &slots->tables, ss_real_bytes(slots->setting), &sizes->table,
                     emission->table_count));
    SS_TRY(write_vents(slots, slot, emission));
    return write_values(slots, &slots->tables, (size_t)slot * sizes->table, emission->table_m,
                        emission->table_count);
}

/* A slot's tiles from tile 1 on, as the device has them. */
typedef struct raw_tiles {
    char *values;
    ss_tile_links *links;
    size_t tile_bytes, first;
} raw_tiles;

static surfsim_status create_raw(const ss_slots *slots, uint32_t slot, size_t count, raw_tiles *out)
{
    *out = (raw_tiles){.tile_bytes = (size_t)TILE_VALUES * ss_real_bytes(slots->setting),
                       .first = ((size_t)slot << slots->sizes.tile_bits) + 1};
    SS_TRY(SS_ALLOC(slots->setting->ctx, out->links, count));
    return SS_ALLOC(slots->setting->ctx, out->values, count * out->tile_bytes);
}

static surfsim_status write_tiles(const ss_slots *slots, uint32_t slot, const ss_tile_set *tiles)
{
    surfsim_context *ctx = slots->setting->ctx;
    raw_tiles raw;
    surfsim_status status = create_raw(slots, slot, tiles->count, &raw);
    for (size_t t = 0; t < tiles->count && status == SURFSIM_OK; t++) {
        raw.links[t].key = tiles->tiles[t].key;
        for (size_t plane = 0; plane < STATE_PLANES; plane++)
            write_reals(slots->setting, tiles->tiles[t].planes[plane], TILE_CELLS, 0,
                        raw.values + t * raw.tile_bytes +
                            plane * TILE_CELLS * ss_real_bytes(slots->setting));
    }
    if (status == SURFSIM_OK)
        status = ss_buffer_write(ctx, &slots->values, raw.first * raw.tile_bytes,
                                 tiles->count * raw.tile_bytes, raw.values);
    if (status == SURFSIM_OK)
        status = ss_buffer_write(ctx, &slots->links, raw.first * sizeof *raw.links,
                                 tiles->count * sizeof *raw.links, raw.links);
    free(raw.values);
    free(raw.links);
    return status;
}

surfsim_status ss_slots_put(ss_slots *slots, uint32_t slot, const ss_eruption *eruption,
                            const ss_tile_set *tiles, uint32_t end_step)
{
    const ss_lava_sizes *sizes = &slots->sizes;
    const size_t needed =
        sizes->whole_space ? (size_t)sizes->tiles_x * (size_t)sizes->tiles_y : tiles->count;
    uint32_t bits = FEWEST_TILE_BITS;
    while (needed >> bits)
        bits++;
    if (bits > sizes->tile_bits)
        SS_TRY(make_room_for_tiles(slots, bits));
    double rule[RULE_VALUES] = {0};
    ss_model_rule(&eruption->model, slots->setting->ground.cell_m, rule);
    SS_TRY(write_values(slots, &slots->rules, (size_t)slot * RULE_VALUES, rule, RULE_VALUES));
    SS_TRY(write_emission(slots, slot, &eruption->emission));
    SS_TRY(write_tiles(slots, slot, tiles));
    slots->eruptions[slot] = eruption;
    slots->states[slot] =
        (ss_eruption_control){.state = ERUPTION_FRESH,
                              .step = eruption->step,
                              .end_step = end_step,
                              .tile_count = (uint32_t)tiles->count + 1,
                              .vent_count = (uint32_t)eruption->emission.cell_count,
                              .last_emission = ss_last_emission(&eruption->emission),
                              .awake_count = (uint32_t)(needed + eruption->emission.cell_count)};
    return write_state(slots, slot);
}

static int compare_keys(const void *a, const void *b)
{
    const uint32_t one = ((const ss_tile *)a)->key, other = ((const ss_tile *)b)->key;
    return SS_ORDER(one, other);
}

/* The others are as the terrain is. Leaving them out makes the set the same however it came about.
 */
static bool has_had_lava(const ss_tile *tile)
{
    for (int c = 0; c < TILE_CELLS; c++)
        if (tile->planes[PLANE_ARRIVAL][c] > 0 || tile->planes[PLANE_SOLID][c] > 0)
            return true;
    return false;
}

surfsim_status ss_slots_take(const ss_slots *slots, uint32_t slot, ss_tile_set *out)
{
    surfsim_context *ctx = slots->setting->ctx;
    const size_t count = slots->states[slot].tile_count - 1;
    *out = (ss_tile_set){0};
    raw_tiles raw;
    surfsim_status status = create_raw(slots, slot, count, &raw);
    if (status == SURFSIM_OK)
        status = ss_buffer_read(ctx, &slots->values, raw.first * raw.tile_bytes,
                                count * raw.tile_bytes, raw.values);
    if (status == SURFSIM_OK)
        status = ss_buffer_read(ctx, &slots->links, raw.first * sizeof *raw.links,
                                count * sizeof *raw.links, raw.links);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, out->tiles, count);
    for (size_t t = 0; t < count && status == SURFSIM_OK; t++) {
        ss_tile *tile = &out->tiles[out->count];
        tile->key = raw.links[t].key;
        for (size_t plane = 0; plane < STATE_PLANES; plane++)
            read_reals(slots->setting,
                       raw.values + t * raw.tile_bytes +
                           plane * TILE_CELLS * ss_real_bytes(slots->setting),
                       TILE_CELLS, tile->planes[plane]);
        out->count += has_had_lava(tile);
    }
    if (status == SURFSIM_OK)
        qsort(out->tiles, out->count, sizeof *out->tiles, compare_keys);
    free(raw.values);
    free(raw.links);
    return status;
}

surfsim_status ss_slots_extend(ss_slots *slots, uint32_t slot, uint32_t end_step)
{
    ss_eruption_control *state = &slots->states[slot];
    state->end_step = end_step;
    if (state->state == ERUPTION_IDLE)
        state->state = ERUPTION_RUNNING;
    return write_state(slots, slot);
}

static bool any_slot_is(const ss_slots *slots, uint32_t state)
{
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if (slots->states[slot].state == state)
            return true;
    return false;
}

surfsim_status ss_slots_link(ss_slots *slots)
{
    ss_kernel *link;
    SS_TRY(ss_lava_kernel(slots->setting, "link_tiles", &link));
    if (any_slot_is(slots, ERUPTION_FULL))
        SS_TRY(make_room_for_tiles(slots, slots->sizes.tile_bits + 1));
    slots->is_stale = true;
    return ss_launch(slots->setting->ctx, link,
                     any_slot_is(slots, ERUPTION_FRESH) ? slots->count : 0,
                     SS_ARGUMENTS(SS_SLOTS(*slots), SS_BUFFER(slots->vents)));
}

void ss_slots_report(const ss_slots *slots, uint32_t slot, ss_eruption *eruption)
{
    const ss_eruption_control *state = &slots->states[slot];
    eruption->finished = state->state == ERUPTION_FINISHED;
    eruption->step =
        eruption->finished && state->end_step < LAVA_MAX_STEPS ? state->end_step : state->step;
}
