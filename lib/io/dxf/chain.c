/* Joins loose lines and arcs into outlines. Line n has the ends 2n, its start, and 2n + 1. */
#include "io/dxf/paths.h"

#include <stdlib.h>

#define UNJOINED UINT32_MAX
/* Ends that round to the same multiple of this meet. Others are joined across a small gap. */
#define SPOT_UM 1e-4
/* The widest gap, as a share of the drawing's size and within bounds: files round their numbers. */
#define GAP_SHARE 1e-4
#define WIDEST_GAP_UM 1.0

/* Sorted to bring together the ends that meet, or the lines that are drawn twice. */
typedef struct entry {
    double keys[6];
    uint32_t id;
} entry;

typedef struct chain {
    dxf_drawing *drawing;
    const dxf_paths *lines;
    double unit_um;
    uint32_t *partners; /* of each end */
    bool *is_done;      /* of each line */
    entry *entries;
    uint32_t *loose; /* the ends that meet no other, or an even number */
    size_t loose_count;
    dxf_box_tree loose_tree;
    dxf_paths *out;
} chain;

/* The point `inwards` steps from an end. */
static dxf_point point_from(const chain *c, size_t end, size_t inwards)
{
    const dxf_ring line = dxf_ring_of(c->lines, end / 2);
    return line.points[end % 2 ? line.count - 1 - inwards : inwards];
}

/* The offset keeps round coordinates away from where the rounding changes. */
static dxf_point spot_of(dxf_point point)
{
    return (dxf_point){floor(point.x / SPOT_UM + 0.382), floor(point.y / SPOT_UM + 0.382)};
}

static bool meet(const chain *c, size_t a, size_t b)
{
    return dxf_distance(point_from(c, a, 0), point_from(c, b, 0)) <= SPOT_UM;
}

static void join(chain *c, size_t a, size_t b)
{
    c->partners[a] = (uint32_t)b;
    c->partners[b] = (uint32_t)a;
}

/* Follows the partners from `start` round to it again. */
static surfsim_status trace(chain *c, size_t start, bool *has_area)
{
    surfsim_context *ctx = c->drawing->ctx;
    SS_TRY(ssio_dxf_begin_path(ctx, c->out, c->lines->paths[start / 2]));
    size_t end = start;
    do {
        const size_t next = c->partners[end ^ 1];
        const size_t count = c->lines->paths[end / 2].count - meet(c, end ^ 1, next);
        for (size_t n = 0; n < count; n++)
            SS_TRY(ssio_dxf_add_point(ctx, c->out, point_from(c, end, n)));
        c->is_done[end / 2] = true;
        SS_TRY(ssio_pace_steps(c->drawing->pace, 1 + count));
        end = next;
    } while (end != start);
    *has_area = ssio_dxf_has_area(dxf_ring_of(c->out, c->out->count - 1));
    if (!*has_area)
        ssio_dxf_drop_path(c->out);
    return SURFSIM_OK;
}

static bool doubles_back(const chain *c, size_t a, size_t b)
{
    return dxf_distance(point_from(c, a, 1), point_from(c, b, 1)) <= SPOT_UM;
}

/* The end of line `next` that carries on from `end`, or UNJOINED. */
static size_t continuation(const chain *c, size_t end, size_t next)
{
    for (size_t other = 2 * next; next < c->lines->count && other < 2 * next + 2; other++)
        if (meet(c, end, other) && !doubles_back(c, end, other))
            return other;
    return UNJOINED;
}

/* Lines that follow each other in the file and close are an outline, whatever else touches it. */
static surfsim_status trace_runs(chain *c)
{
    for (size_t first = 0, last; first < c->lines->count; first = last + 1) {
        const size_t start = 2 * first + (continuation(c, 2 * first + 1, first + 1) == UNJOINED);
        size_t end = start ^ 1, next;
        while (!meet(c, end, start) && (next = continuation(c, end, end / 2 + 1)) != UNJOINED) {
            join(c, end, next);
            end = next ^ 1;
        }
        last = end / 2;
        SS_TRY(ssio_pace_items(c->drawing->pace, 1 + last - first));
        bool has_area = false;
        join(c, end, start);
        if (meet(c, end, start))
            SS_TRY(trace(c, start, &has_area));
        for (size_t n = 2 * first; !has_area && n < 2 * last + 2; n++) {
            c->partners[n] = UNJOINED;
            c->is_done[n / 2] = false;
        }
    }
    return SURFSIM_OK;
}

static int compare_keys(const entry *a, const entry *b, size_t count)
{
    for (size_t n = 0; n < count; n++)
        if (a->keys[n] != b->keys[n])
            return SS_ORDER(a->keys[n], b->keys[n]);
    return 0;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const int order = compare_keys(a, b, SS_COUNT(a->keys));
    return order ? order : SS_ORDER(a->id, b->id);
}

static surfsim_status sort_entries(chain *c, size_t count)
{
    return ssio_pace_sort(c->drawing->pace, c->entries, count, sizeof *c->entries, compare_entries);
}

/* The same whichever way the line runs. */
static entry signature(const chain *c, size_t line)
{
    const size_t middle = c->lines->paths[line].count / 2;
    const dxf_point a = spot_of(point_from(c, 2 * line, 0));
    const dxf_point b = spot_of(point_from(c, 2 * line + 1, 0));
    const dxf_point via =
        spot_of(dxf_step(point_from(c, 2 * line, middle), point_from(c, 2 * line + 1, middle), 1));
    const bool is_forwards = a.x < b.x || (a.x == b.x && a.y < b.y);
    const dxf_point low = is_forwards ? a : b, high = is_forwards ? b : a;
    return (entry){{low.x, low.y, high.x, high.y, via.x, via.y}, (uint32_t)line};
}

static surfsim_status drop_repeats(chain *c)
{
    const size_t count = c->lines->count;
    for (size_t n = 0; n < count; n++) {
        c->entries[n] = signature(c, n);
        SS_TRY(ssio_pace_steps(c->drawing->pace, 1));
    }
    SS_TRY(sort_entries(c, count));
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_traced = false;
        for (; end < count && !compare_keys(&c->entries[first], &c->entries[end], 6); end++)
            is_traced = is_traced || c->is_done[c->entries[end].id];
        for (size_t n = first + !is_traced; n < end; n++)
            c->is_done[c->entries[n].id] = true;
        SS_TRY(ssio_pace_steps(c->drawing->pace, end - first));
    }
    return SURFSIM_OK;
}

/* Where four or more ends meet, neighbours in angle are joined, so that outlines do not cross. */
static surfsim_status join_meeting_ends(chain *c)
{
    size_t count = 0;
    for (size_t end = 0; end < 2 * c->lines->count; end++) {
        if (c->is_done[end / 2])
            continue;
        const dxf_point at = point_from(c, end, 0), spot = spot_of(at);
        const dxf_point heading = dxf_minus(point_from(c, end, 1), at);
        c->entries[count++] = (entry){{spot.x, spot.y, atan2(heading.y, heading.x)}, (uint32_t)end};
        SS_TRY(ssio_pace_steps(c->drawing->pace, 1));
    }
    SS_TRY(sort_entries(c, count));
    for (size_t n = 0; n < count; n++) {
        const entry *e = &c->entries[n];
        if (n + 1 < count && !compare_keys(e, e + 1, 2))
            join(c, e->id, c->entries[++n].id);
        else
            c->loose[c->loose_count++] = e->id;
    }
    return SURFSIM_OK;
}

/* The nearest other unjoined end within `reach_um`, or UNJOINED. */
static size_t nearest_loose_end(chain *c, size_t end, double reach_um)
{
    const dxf_point at = point_from(c, end, 0);
    ssio_dxf_tree_search(c->drawing, &c->loose_tree, dxf_box_round(at, at, reach_um));
    size_t nearest = UNJOINED;
    for (size_t n = 0; n < c->loose_tree.found_count; n++) {
        const size_t other = c->loose[c->loose_tree.found[n]];
        const double gap_um = dxf_distance(at, point_from(c, other, 0));
        if (other != end && c->partners[other] == UNJOINED && gap_um <= reach_um) {
            nearest = other;
            reach_um = gap_um;
        }
    }
    return nearest;
}

/* Narrow gaps are closed first, so that the two ends of a very short line keep their own. */
static surfsim_status close_gaps(chain *c)
{
    SS_TRY(ssio_dxf_tree_create(c->drawing->ctx, c->loose_count, &c->loose_tree));
    for (size_t n = 0; n < c->loose_count; n++) {
        const dxf_point at = point_from(c, c->loose[n], 0);
        c->loose_tree.items[n].box = (dxf_box){at, at};
    }
    SS_TRY(ssio_dxf_tree_build(c->drawing->pace, &c->loose_tree));
    const dxf_box box = ssio_dxf_bounds((dxf_ring){c->lines->points, c->lines->point_count});
    const double size_um = fmax(box.high.x - box.low.x, box.high.y - box.low.y);
    const double widest_um = fmin(fmax(GAP_SHARE * size_um, DXF_TOUCH_UM), WIDEST_GAP_UM);
    for (int halvings = 6; halvings >= 0; halvings -= 2)
        for (size_t n = 0; n < c->loose_count; n++) {
            const size_t end = c->loose[n];
            if (c->partners[end] != UNJOINED)
                continue;
            const size_t other = nearest_loose_end(c, end, ldexp(widest_um, -halvings));
            if (other != UNJOINED)
                join(c, end, other);
            SS_TRY(ssio_dxf_check_effort(c->drawing));
        }
    return SURFSIM_OK;
}

static surfsim_status fail_open(chain *c, size_t end)
{
    const dxf_drawing *d = c->drawing;
    const dxf_point at = point_from(c, end, 0);
    char position[160], detail[160] = "";
    ssio_format(position, sizeof position,
                c->unit_um == 1 ? "(%.9g, %.9g) µm" : "(%.9g, %.9g) µm, drawn as (%.9g, %.9g)",
                at.x, at.y, at.x / c->unit_um, at.y / c->unit_um);
    size_t meeting = 0;
    for (size_t other = 0; other < 2 * c->lines->count; other++)
        meeting += meet(c, end, other);
    const size_t nearest = nearest_loose_end(c, end, INFINITY);
    if (meeting > 2)
        ssio_format(detail, sizeof detail, ", where %zu lines meet", meeting);
    else if (nearest != UNJOINED)
        ssio_format(detail, sizeof detail, "; the nearest loose end, from %s %lu, is %.3g µm away",
                    dxf_place_word(d), (unsigned long)c->lines->paths[nearest / 2].place,
                    dxf_distance(at, point_from(c, nearest, 0)));
    return dxf_fail(d, c->lines->paths[end / 2].place,
                    "an outline does not close at %s%s. Close it, or move stray lines to another "
                    "layer",
                    position, detail);
}

static surfsim_status chain_lines(chain *c)
{
    surfsim_context *ctx = c->drawing->ctx;
    const size_t end_count = 2 * c->lines->count;
    SS_TRY(SSIO_ALLOC(ctx, c->partners, end_count));
    SS_TRY(SSIO_ALLOC(ctx, c->is_done, c->lines->count));
    SS_TRY(SSIO_ALLOC(ctx, c->entries, end_count));
    SS_TRY(SSIO_ALLOC(ctx, c->loose, end_count));
    SS_TRY(trace_runs(c));
    SS_TRY(drop_repeats(c));
    SS_TRY(join_meeting_ends(c));
    SS_TRY(close_gaps(c));
    for (size_t end = 0; end < end_count; end++)
        if (!c->is_done[end / 2] && c->partners[end] == UNJOINED)
            return fail_open(c, end);
    for (size_t line = 0; line < c->lines->count; line++) {
        bool has_area = true;
        if (!c->is_done[line])
            SS_TRY(trace(c, 2 * line, &has_area));
        if (!has_area)
            dxf_note(&c->drawing->without_area, c->lines->paths[line].place);
    }
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_chain(dxf_drawing *drawing, const dxf_paths *lines, double unit_um,
                              dxf_paths *outlines)
{
    chain c = {.drawing = drawing, .lines = lines, .unit_um = unit_um, .out = outlines};
    const surfsim_status status = lines->count ? chain_lines(&c) : SURFSIM_OK;
    free(c.partners);
    free(c.is_done);
    free(c.entries);
    free(c.loose);
    ssio_dxf_tree_release(&c.loose_tree);
    return status;
}
