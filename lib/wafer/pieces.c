/* Finding the silicon that has come loose. The wafer goes on beyond the window, so whatever touches
 * a side is anchored; if nothing does, the largest piece is taken as the wafer. */
#include "core/memory.h"
#include "wafer/columns.h"
#include "wafer/shaping.h"
#include "wafer/state.h"

#include <stdlib.h>

/* Smaller crumbs are what a knife edge leaves in the voxels. */
static const uint64_t smallest_piece_voxels = 8;
static const ss_run_span all_heights = {INT32_MIN, INT32_MAX};

typedef struct part {
    uint64_t voxels;
    int32_t low[3], high[3];
    uint32_t column; /* with `k`, one of its voxels */
    int32_t k;
    bool anchored;
} part;

/* The connected parts of one field. */
typedef struct survey {
    ss_columns columns;
    uint32_t *part_of_run;
    part *parts;
    size_t count;
} survey;

typedef struct piece_list {
    part *parts;
    size_t count;
} piece_list;

static void release_survey(surfsim_context *ctx, survey *found)
{
    ss_columns_release(ctx, &found->columns);
    free(found->part_of_run);
    free(found->parts);
}

static void add_run(part *to, const ss_extent *extent, uint32_t column, ss_run_span span)
{
    const int32_t i = (int32_t)(column % (uint32_t)extent->nx),
                  j = (int32_t)(column / (uint32_t)extent->nx);
    const int32_t low[3] = {i, j, span.low}, high[3] = {i + 1, j + 1, span.high};
    if (to->voxels == 0)
        *to = (part){
            .low = {i, j, span.low}, .high = {i, j, span.low}, .column = column, .k = span.low};
    for (int axis = 0; axis < 3; axis++) {
        to->low[axis] = SS_MIN(to->low[axis], low[axis]);
        to->high[axis] = SS_MAX(to->high[axis], high[axis]);
    }
    to->voxels += (uint64_t)(span.high - span.low);
}

static surfsim_status take_survey(surfsim_context *ctx, const ss_distance *field, survey *out)
{
    *out = (survey){0};
    const ss_columns *columns = &out->columns;
    SS_TRY(ss_columns_find(ctx, field, &out->columns));
    SS_TRY(ss_columns_label(ctx, columns, SS_SOLID, all_heights, &out->part_of_run));
    uint32_t *labels = out->part_of_run;
    for (uint32_t run = 0; run < columns->edge_count / 2; run++)
        labels[run] = labels[run] == run ? (uint32_t)out->count++ : labels[labels[run]];
    SS_TRY(SS_ALLOC(ctx, out->parts, out->count));
    for (uint32_t column = 0, run = 0; column < columns->count; column++) {
        SS_ALLOW_CANCEL_EVERY(ctx, column, SS_QUICK_TURNS);
        for (; run < ss_first_run(columns, SS_SOLID, column + 1); run++)
            add_run(&out->parts[labels[run]], &field->extent, column,
                    ss_run_of(columns, SS_SOLID, column, run));
    }

    for (part *each = out->parts; each < out->parts + out->count; each++)
        each->anchored = each->low[0] == 0 || each->high[0] == field->extent.nx ||
                         each->low[1] == 0 || each->high[1] == field->extent.ny;
    return SURFSIM_OK;
}

static void anchor_something(part *parts, size_t count)
{
    part *largest = parts;
    for (part *each = parts; each < parts + count; each++) {
        if (each->anchored)
            return;
        largest = each->voxels > largest->voxels ? each : largest;
    }
    if (count > 0)
        largest->anchored = true;
}

static surfsim_status append_parts(surfsim_context *ctx, const survey *found, piece_list *list)
{
    SS_TRY(SS_RESIZE(ctx, list->parts, list->count + found->count));
    for (size_t p = 0; p < found->count; p++)
        list->parts[list->count++] = found->parts[p];
    return SURFSIM_OK;
}

static void keep_loose_parts(piece_list *list)
{
    anchor_something(list->parts, list->count);
    size_t kept = 0;
    for (size_t p = 0; p < list->count; p++)
        if (!list->parts[p].anchored && list->parts[p].voxels >= smallest_piece_voxels)
            list->parts[kept++] = list->parts[p];
    list->count = kept;
}

/* Sets `anchored` on the pieces that other layers join to the wafer. */
static surfsim_status find_held(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                const piece_list *list)
{
    ss_distance solid;
    survey found;
    SS_TRY(ss_distance_union(wafer->ctx, fields, wafer->layer_count, &solid));
    const surfsim_status status = take_survey(wafer->ctx, &solid, &found);
    if (status == SURFSIM_OK)
        anchor_something(found.parts, found.count);
    for (size_t p = 0; p < list->count && status == SURFSIM_OK; p++) {
        const uint32_t run =
            ss_run_at(&found.columns, SS_SOLID, list->parts[p].column, list->parts[p].k);
        list->parts[p].anchored = found.parts[found.part_of_run[run]].anchored;
    }
    release_survey(wafer->ctx, &found);
    ss_distance_release(wafer->ctx, &solid);
    return status;
}

static int larger_first(const void *one, const void *other)
{
    const part *a = one, *b = other;
    if (a->voxels != b->voxels)
        return a->voxels < b->voxels ? 1 : -1;
    return a->column != b->column ? (a->column > b->column ? 1 : -1) : a->k - b->k;
}

static surfsim_status list_pieces(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                  piece_list *list)
{
    for (size_t b = 0; b < wafer->body_count; b++) {
        survey found;
        surfsim_status status = take_survey(wafer->ctx, fields[b], &found);
        if (status == SURFSIM_OK)
            status = append_parts(wafer->ctx, &found, list);
        release_survey(wafer->ctx, &found);
        SS_TRY(status);
    }
    keep_loose_parts(list);
    if (list->count == 0)
        return SURFSIM_OK;
    qsort(list->parts, list->count, sizeof *list->parts, larger_first);
    return find_held(wafer, fields, list);
}

static surfsim_status visit_pieces(const surfsim_wafer *wafer, const ss_distance *changed,
                                   size_t count, surfsim_piece_fn *visit, void *user)
{
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_wafer_fields_or(wafer, changed, count, fields);
    const ss_grid *grid = &wafer->grid;
    const double origin_um[3] = {grid->x0_um, grid->y0_um, 0};
    piece_list list = {0};
    const surfsim_status status = list_pieces(wafer, fields, &list);
    for (size_t p = 0; p < list.count && status == SURFSIM_OK; p++) {
        const part *found = &list.parts[p];
        surfsim_piece piece = {.size = sizeof piece,
                               .volume_um3 = (double)found->voxels * grid->cell_um * grid->cell_um *
                                             grid->cell_um,
                               .held = found->anchored};
        for (int axis = 0; axis < 3; axis++) {
            piece.bounds_um[axis] = origin_um[axis] + found->low[axis] * grid->cell_um;
            piece.bounds_um[3 + axis] = origin_um[axis] + found->high[axis] * grid->cell_um;
        }
        visit(user, &piece);
    }
    free(list.parts);
    return status;
}

surfsim_status surfsim_wafer_pieces(surfsim_wafer *wafer, surfsim_piece_fn *visit, void *user)
{
    if (!wafer || !visit)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_wafer_show(wafer));
    return visit_pieces(wafer, NULL, 0, visit, user);
}

typedef struct piece_summary {
    size_t count, held;
    surfsim_piece largest;
} piece_summary;

static void summarise(void *user, const surfsim_piece *piece)
{
    piece_summary *summary = user;
    if (summary->count++ == 0)
        summary->largest = *piece;
    summary->held += piece->held != 0;
}

surfsim_status ss_wafer_warn_of_pieces(const surfsim_wafer *wafer, const ss_distance *changed,
                                       size_t count)
{
    piece_summary summary = {0};
    const surfsim_status status = visit_pieces(wafer, changed, count, summarise, &summary);
    if (status == SURFSIM_CANCELLED)
        return status;
    if (status != SURFSIM_OK)
        ss_warn(wafer->ctx, "loose pieces were not looked for: %s",
                surfsim_context_message(wafer->ctx));
    const double *bounds = summary.largest.bounds_um;
    if (summary.count > 0)
        ss_warn(wafer->ctx,
                "%zu piece(s) of silicon came loose, of which another layer still holds %zu; the "
                "largest, of %.3g µm³, is at (%g, %g)",
                summary.count, summary.held, summary.largest.volume_um3,
                (bounds[0] + bounds[3]) / 2, (bounds[1] + bounds[4]) / 2);
    return SURFSIM_OK;
}
