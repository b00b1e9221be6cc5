/* Draws every entity of the chosen layer, wherever INSERTs place it. */
#include "io/dxf/pen.h"

enum {
    X_SCALE = 41,
    Y_SCALE = 42,
    COLUMN_SPACING = 44,
    ROW_SPACING = 45,
    ROTATION = 50
};

static surfsim_status check_numbers(const dxf_drawing *d, dxf_tags tags)
{
    for (const dxf_tag *tag = tags.first; tag < tags.end; tag++)
        if (ssio_dxf_is_number(tag->code) && isnan(tag->number))
            return dxf_fail(d, tag->place, "the value of group code %d must be a finite number",
                            tag->code);
    return SURFSIM_OK;
}

/* Right angles are exact, so that edges stay along the axes. */
static dxf_point unit_vector(double angle_deg)
{
    const dxf_point u = dxf_turned((dxf_point){1, 0}, fmod(angle_deg, 360) * SS_RADIANS_PER_DEGREE);
    return fabs(remainder(angle_deg, 90)) < 1e-10 ? (dxf_point){round(u.x), round(u.y)} : u;
}

static surfsim_status draw_block(dxf_pen *pen, const dxf_block *block, dxf_frame frame,
                                 bool zero_is_chosen);

/* A block's chords depend on how it is stretched, but not on where it lies or how it is turned. */
static surfsim_status count_block(dxf_pen *pen, dxf_block *block, dxf_frame frame, bool is_chosen,
                                  double copies)
{
    const dxf_entity *insert = pen->entity;
    const double stretch[] = {dxf_dot(frame.x_axis, frame.x_axis),
                              dxf_dot(frame.y_axis, frame.y_axis),
                              dxf_dot(frame.x_axis, frame.y_axis)};
    struct dxf_count *known = &block->counts[is_chosen];
    bool is_known = known->vertices > 0;
    for (size_t n = 0; n < SS_COUNT(stretch); n++)
        is_known &= fabs(stretch[n] - known->stretch[n]) <= 1e-9 * (stretch[0] + stretch[1]);
    if (!is_known) {
        const size_t before = pen->vertex_count;
        SS_TRY(draw_block(pen, block, frame, is_chosen));
        *known =
            (struct dxf_count){{stretch[0], stretch[1], stretch[2]}, pen->vertex_count - before};
        copies--;
    }
    pen->entity = insert;
    return ssio_dxf_count(pen, copies * (double)known->vertices);
}

/* An array's rows and columns turn with the block, but are not scaled with it. */
static surfsim_status draw_insert(dxf_pen *pen, bool is_chosen)
{
    const dxf_entity *insert = pen->entity;
    const dxf_tags tags = insert->tags;
    SS_TRY(check_numbers(pen->drawing, insert->block->tags));
    SS_TRY(ssio_dxf_enter_plane(pen));
    const dxf_point along = unit_vector(ssio_dxf_number(tags, ROTATION, 0));
    const dxf_frame array = {dxf_point_in(&pen->frame, dxf_point_of(tags, DXF_POINT)),
                             dxf_direction_in(&pen->frame, along),
                             dxf_direction_in(&pen->frame, dxf_left(along))};
    dxf_frame frame = {.x_axis = dxf_times(array.x_axis, ssio_dxf_number(tags, X_SCALE, 1)),
                       .y_axis = dxf_times(array.y_axis, ssio_dxf_number(tags, Y_SCALE, 1))};
    const dxf_point base = dxf_direction_in(&frame, dxf_point_of(insert->block->tags, DXF_POINT));
    const dxf_point pitch = {ssio_dxf_number(tags, COLUMN_SPACING, 0),
                             ssio_dxf_number(tags, ROW_SPACING, 0)};
    int size[2];
    ssio_dxf_array_size(insert, size);
    frame.origin = dxf_minus(array.origin, base);
    if (pen->only_counts)
        return count_block(pen, insert->block, frame, is_chosen, (double)size[0] * size[1]);
    for (int row = 0; row < size[1]; row++)
        for (int column = 0; column < size[0]; column++) {
            const dxf_point offset = {column * pitch.x, row * pitch.y};
            frame.origin = dxf_minus(dxf_point_in(&array, offset), base);
            SS_TRY(draw_block(pen, insert->block, frame, is_chosen));
        }
    return SURFSIM_OK;
}

static surfsim_status draw_block(dxf_pen *pen, const dxf_block *block, dxf_frame frame,
                                 bool zero_is_chosen)
{
    for (size_t n = 0; n < block->count; n++) {
        const dxf_entity *e = &pen->drawing->entities[block->first + n];
        const bool is_chosen = dxf_is_chosen(e, zero_is_chosen);
        SS_TRY(ssio_pace_steps(pen->drawing->pace, (uint64_t)(e->tail_end - e->tags.first)));
        if (e->block ? e->block->flat_size[is_chosen] == 0 : !is_chosen)
            continue;
        pen->entity = e;
        pen->frame = frame;
        SS_TRY(check_numbers(pen->drawing, (dxf_tags){e->tags.first, e->tail_end}));
        SS_TRY(e->block ? draw_insert(pen, is_chosen) : ssio_dxf_draw_entity(pen));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_draw_all(dxf_pen *pen, const dxf_block *top, dxf_frame frame,
                                 bool zero_is_chosen)
{
    dxf_drawing *d = pen->drawing;
    dxf_pen counter = {.drawing = d, .unit_um = pen->unit_um, .only_counts = true};
    ssio_pace_stage(d->pace, 0.55, 4 * d->tag_count);
    SS_TRY(draw_block(&counter, top, frame, zero_is_chosen));
    d->annotations = (dxf_tally){0};
    ssio_pace_stage(d->pace, 0.7, d->tag_count + SSIO_ITEM_STEPS * counter.vertex_count);
    return draw_block(pen, top, frame, zero_is_chosen);
}
