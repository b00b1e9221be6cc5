/* A record is the outcome, and for each covered cell how far it lies from the last and how much
 * their steps of arrival differ. These numbers take seven bits to a byte, lowest first. */
#include "io/hazard/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NUMBER_BYTES = 10,
    WEIGHT_BITS = 62
};

surfsim_status ssio_hazard_tally_create(surfsim_context *ctx, const ssio_hazard_plan *plan,
                                        ssio_hazard_tally *out)
{
    const surfsim_terrain *grid = &plan->setting.terrain.grid;
    const size_t cells = (size_t)(grid->columns * grid->rows);
    const size_t eruptions = ssio_hazard_eruption_count(plan);
    *out = (ssio_hazard_tally){.ctx = ctx, .plan = plan, .cell_count = cells};
    out->block_bytes =
        eruptions * sizeof *out->outcomes + cells * (sizeof *out->weights + sizeof *out->arrivals);
    out->outcomes = ssio_alloc(ctx, out->block_bytes, 1);
    if (!out->outcomes)
        return SURFSIM_ERR_MEMORY;
    out->weights = (uint64_t *)(out->outcomes + eruptions);
    out->arrivals = (uint32_t *)(out->weights + cells);
    return SURFSIM_OK;
}

static unsigned char *put_number(unsigned char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (unsigned char)(number | 0x80);
    *at++ = (unsigned char)number;
    return at;
}

static bool take_number(const unsigned char **at, const unsigned char *end, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; *at < end && shift < 64; shift += 7) {
        const unsigned char byte = *(*at)++;
        *number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

void *ssio_hazard_pack(surfsim_context *ctx, const surfsim_footprint *footprint, double time_step_s,
                       size_t *bytes)
{
    const surfsim_lava_info *info = footprint->info;
    const ssio_hazard_outcome outcome = {info->time_steps, info->covered_cells, info->emitted_m3,
                                         info->lost_m3};
    unsigned char *record =
        ssio_alloc(ctx, sizeof outcome + info->covered_cells * 2 * MOST_NUMBER_BYTES, 1);
    if (!record)
        return NULL;
    memcpy(record, &outcome, sizeof outcome);
    unsigned char *at = record + sizeof outcome;
    uint64_t last_cell = 0, last_step = 0;
    for (uint64_t i = 0; i < info->covered_cells; i++) {
        const uint64_t step =
            (uint64_t)fmin(round(footprint->arrival_s[i] / time_step_s), UINT32_MAX - 1);
        at = put_number(at, footprint->cells[i] - last_cell);
        at = put_number(at, step < last_step ? 2 * (last_step - step) - 1 : 2 * (step - last_step));
        last_cell = footprint->cells[i];
        last_step = step;
    }
    *bytes = (size_t)(at - record);
    return record;
}

/* However unlikely an eruption is, it leaves its mark. */
static uint64_t weight_of(double probability)
{
    return (uint64_t)ceil(ldexp(probability, WEIGHT_BITS));
}

static bool add_cells(ssio_hazard_tally *tally, size_t eruption, const unsigned char *at,
                      const unsigned char *end)
{
    const uint64_t weight = weight_of(ssio_hazard_probability_of(tally->plan, eruption));
    uint64_t cell = 0, step = 0;
    for (uint64_t i = 0; i < tally->outcomes[eruption].covered_cells; i++) {
        uint64_t gap, change;
        if (!take_number(&at, end, &gap) || !take_number(&at, end, &change) ||
            gap >= tally->cell_count - cell)
            return false;
        cell += gap;
        step = change % 2 ? step - (change + 1) / 2 : step + change / 2;
        tally->weights[cell] += weight;
        if (tally->arrivals[cell] == 0 || step < tally->arrivals[cell])
            tally->arrivals[cell] = (uint32_t)step + 1;
    }
    return at == end;
}

surfsim_status ssio_hazard_tally_add(ssio_hazard_tally *tally, size_t eruption, const void *record,
                                     size_t bytes)
{
    const unsigned char *start = record;
    if (bytes >= sizeof *tally->outcomes) {
        memcpy(&tally->outcomes[eruption], start, sizeof *tally->outcomes);
        if (add_cells(tally, eruption, start + sizeof *tally->outcomes, start + bytes))
            return SURFSIM_OK;
    }
    return ssio_fail(tally->ctx, SURFSIM_ERR_ARGUMENT,
                     "the record of eruption %zu does not fit this map", eruption + 1);
}

void ssio_hazard_tally_probability(const ssio_hazard_tally *tally, double *probability)
{
    /* Divided by the sum of the same weights, a cell that all eruptions cover gets exactly 1. */
    uint64_t total = weight_of(tally->plan->vents.off_map_probability);
    for (size_t i = 0; i < ssio_hazard_eruption_count(tally->plan); i++)
        total += weight_of(ssio_hazard_probability_of(tally->plan, i));
    for (size_t cell = 0; cell < tally->cell_count; cell++)
        probability[cell] = (double)tally->weights[cell] / (double)total;
}

void ssio_hazard_tally_arrival(const ssio_hazard_tally *tally, double *arrival_s)
{
    const double time_step_s = tally->plan->setting.model.time_step_s;
    for (size_t cell = 0; cell < tally->cell_count; cell++)
        arrival_s[cell] = tally->arrivals[cell] ? (tally->arrivals[cell] - 1) * time_step_s : NAN;
}
