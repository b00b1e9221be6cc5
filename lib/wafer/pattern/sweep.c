/* Scanlines an eighth of a cell apart find the stretches of each edge that bound the union. Rows
 * trace the steep edges and columns the others. The stretches lie exactly on the edges; only where
 * another shape hides an edge is its end uncertain, by the lines' spacing. Unlike polygon
 * clipping, this has no degenerate cases. */
#include "core/error.h"
#include "core/memory.h"
#include "wafer/pattern/outline.h"

#include <math.h>
#include <stdlib.h>

#define LINES_PER_CELL 8
/* Keeps the lines off the round coordinates at which shapes abut. Under a voxel's last bit. */
#define LINE_NUDGE 1.37e-5
/* Narrower gaps are a layout's rounding, and are closed. */
#define GAP_CELLS 0.01
/* Thinner shapes have no area: they are edges that double back. */
#define SLIVER_CELLS 1e-6

/* A polygon's edge, by the numbers of its vertices. */
typedef struct edge {
    uint32_t from, to, polygon;
    int32_t first_line;
} edge;

/* An edge that the current line crosses. u runs along the line and v across it. */
typedef struct crossing {
    double u;
    double low_u, low_v, high_v, slope;
    uint32_t polygon;
    int32_t last_line;
    int32_t stretch_line; /* where its present role began */
    int8_t winding;
    int8_t role;      /* +1 where the union begins along the line, -1 where it ends, else 0 */
    int8_t next_role; /* on the current line */
    bool traced;      /* steep enough for this sweep to report it */
} crossing;

typedef struct sweep {
    surfsim_context *ctx;
    const ss_grid *grid;
    const ss_figure *figure;
    int along;             /* the axis of u */
    int32_t length, width; /* the window's cells in u and in v */
    int32_t last_line;     /* lines count from 1 */
    edge *edges;           /* by first line */
    size_t edge_count, next_edge;
    crossing *active, *arriving; /* by u */
    size_t active_count, capacity;
    int32_t *windings; /* for each polygon; all 0 between lines */
    crossing seam;     /* the edge at a periodic side, where the two ends of a line differ */
    uint8_t *inside;
    ss_outline *outline;
} sweep;

static double line_position(int32_t line)
{
    return (double)line / LINES_PER_CELL + LINE_NUDGE;
}

/* The first line at or beyond v; one past the last if there is none. */
static int32_t line_from(const sweep *s, double v)
{
    const double line = ceil((v - LINE_NUDGE) * LINES_PER_CELL);
    return line < 1 ? 1 : line > s->last_line ? s->last_line + 1 : (int32_t)line;
}

static double coordinate(const sweep *s, size_t vertex, int axis)
{
    return s->figure->xy[2 * vertex + (size_t)axis];
}

/* A counting sort: the first pass counts each line's new edges, and the second places them. */
static surfsim_status deal_edges(sweep *s, size_t *places, bool place)
{
    size_t first = 0;
    for (size_t p = 0; p < s->figure->count; first += s->figure->vertex_counts[p++]) {
        SS_ALLOW_CANCEL_EVERY(s->ctx, p, SS_QUICK_TURNS);
        const size_t end = first + s->figure->vertex_counts[p];
        int32_t from_line = line_from(s, coordinate(s, end - 1, !s->along));
        for (size_t from = end - 1, to = first; to < end; from = to++) {
            const int32_t to_line = line_from(s, coordinate(s, to, !s->along));
            const int32_t line = SS_MIN(from_line, to_line);
            if (from_line != to_line && place)
                s->edges[places[line]++] = (edge){(uint32_t)from, (uint32_t)to, (uint32_t)p, line};
            else if (from_line != to_line)
                places[line + 1]++;
            from_line = to_line;
        }
    }
    return SURFSIM_OK;
}

static surfsim_status sort_edges(sweep *s, size_t *places)
{
    SS_TRY(deal_edges(s, places, false));
    for (int32_t line = 1; line <= s->last_line; line++)
        places[line + 1] += places[line];
    s->edge_count = places[s->last_line + 1];
    SS_TRY(SS_ALLOC(s->ctx, s->edges, s->edge_count));
    return deal_edges(s, places, true);
}

static surfsim_status list_edges(sweep *s)
{
    size_t *places;
    SS_TRY(SS_ALLOC(s->ctx, places, (size_t)s->last_line + 2));
    const surfsim_status status = sort_edges(s, places);
    free(places);
    return status;
}

static double u_at(const crossing *c, double v)
{
    return c->low_u + c->slope * (v - c->low_v);
}

static crossing crossing_of(const sweep *s, const edge *e)
{
    const bool rising = coordinate(s, e->from, !s->along) < coordinate(s, e->to, !s->along);
    const uint32_t low = rising ? e->from : e->to, high = rising ? e->to : e->from;
    crossing c = {.low_u = coordinate(s, low, s->along),
                  .low_v = coordinate(s, low, !s->along),
                  .high_v = coordinate(s, high, !s->along),
                  .polygon = e->polygon,
                  .winding = rising ? 1 : -1};
    const double run = coordinate(s, high, s->along) - c.low_u, rise = c.high_v - c.low_v;
    c.slope = run / rise;
    c.traced = s->along == 0 ? fabs(run) <= rise : fabs(run) < rise;
    c.last_line = line_from(s, c.high_v) - 1;
    c.u = u_at(&c, line_position(e->first_line));
    return c;
}

/* Reports the stretch over which `c` has bounded the union, which ended before `line`. */
static surfsim_status end_stretch(sweep *s, const crossing *c, int32_t line)
{
    if (c->role == 0 || !c->traced)
        return SURFSIM_OK;
    const double half_step = 0.5 / LINES_PER_CELL;
    const double v[2] = {
        c->stretch_line == line_from(s, c->low_v) ? fmax(c->low_v, 0)
                                                  : line_position(c->stretch_line) - half_step,
        line > c->last_line ? fmin(c->high_v, s->width) : line_position(line) - half_step};
    const int start = (c->role > 0) == (s->along == 0);
    ss_segment segment;
    segment.from[s->along] = u_at(c, v[start]);
    segment.from[!s->along] = v[start];
    segment.to[s->along] = u_at(c, v[!start]);
    segment.to[!s->along] = v[!start];
    return ss_outline_append(s->ctx, s->outline, segment);
}

static surfsim_status take_next_role(sweep *s, crossing *c, int32_t line)
{
    if (c->next_role != c->role) {
        SS_TRY(end_stretch(s, c, line));
        c->role = c->next_role;
        c->stretch_line = line;
    }
    c->next_role = 0;
    return SURFSIM_OK;
}

static int compare_crossings(const void *left, const void *right)
{
    const crossing *a = left, *b = right;
    if (a->u != b->u)
        return a->u < b->u ? -1 : 1;
    return SS_ORDER(a->polygon, b->polygon);
}

/* Few edges change places between lines, so insertion is quickest, until it proves otherwise. */
static void restore_order(crossing *items, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        if (items[i].u >= items[i - 1].u)
            continue;
        const crossing item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].u > item.u; place--)
            items[place] = items[place - 1];
        items[place] = item;
        moves += i - place;
        if (moves > 32 * count) {
            qsort(items, count, sizeof *items, compare_crossings);
            return;
        }
    }
}

/* Moves the active edges on to `line`, and drops those that end before it. */
static surfsim_status advance_edges(sweep *s, int32_t line)
{
    const double v = line_position(line);
    size_t kept = 0;
    for (size_t i = 0; i < s->active_count; i++) {
        crossing *c = &s->active[i];
        if (c->last_line < line) {
            SS_TRY(end_stretch(s, c, line));
            continue;
        }
        c->u = u_at(c, v);
        if (kept++ != i)
            s->active[kept - 1] = *c;
    }
    s->active_count = kept;
    restore_order(s->active, kept);
    return SURFSIM_OK;
}

static surfsim_status reserve_crossings(sweep *s, size_t count)
{
    if (count <= s->capacity)
        return SURFSIM_OK;
    SS_TRY(SS_RESIZE(s->ctx, s->active, 2 * count));
    s->capacity = 2 * count;
    free(s->arriving);
    return SS_ALLOC(s->ctx, s->arriving, s->capacity);
}

static surfsim_status admit_edges(sweep *s, int32_t line)
{
    const edge *edges = s->edges + s->next_edge;
    size_t count = 0;
    while (s->next_edge + count < s->edge_count && edges[count].first_line == line)
        count++;
    if (count == 0)
        return SURFSIM_OK;
    SS_TRY(reserve_crossings(s, s->active_count + count));
    for (size_t i = 0; i < count; i++)
        s->arriving[i] = crossing_of(s, &edges[i]);
    restore_order(s->arriving, count);
    size_t old = s->active_count;
    s->next_edge += count;
    s->active_count += count;
    for (size_t place = s->active_count; count > 0;) {
        const bool old_last = old > 0 && s->active[old - 1].u > s->arriving[count - 1].u;
        s->active[--place] = old_last ? s->active[--old] : s->arriving[--count];
    }
    return SURFSIM_OK;
}

static bool passes_centres(int32_t line)
{
    return line % LINES_PER_CELL == LINES_PER_CELL / 2;
}

/* Rows and columns both mark cells, since each closes only the gaps that lie across it. */
static void mark_inside(const sweep *s, int32_t line, double begin_u, double end_u)
{
    const size_t strides[2] = {1, (size_t)s->grid->nx};
    const size_t stride = strides[s->along];
    uint8_t *cells = s->inside + (size_t)(line / LINES_PER_CELL) * strides[!s->along];
    const size_t end = (size_t)ceil(fmin(end_u, s->length) - 0.5);
    for (size_t i = (size_t)ceil(fmax(begin_u, 0.5) - 0.5); i < end; i++)
        cells[i * stride] = 1;
}

/* The union covers the line from `begin` to `end`. */
static void take_interval(sweep *s, int32_t line, crossing *begin, crossing *end)
{
    const double near_side = GAP_CELLS, far_side = s->length - GAP_CELLS;
    if (end->u <= near_side || begin->u >= far_side)
        return;
    if (begin->u > near_side)
        begin->next_role = 1;
    else if (s->grid->periodic)
        s->seam.next_role++;
    if (end->u < far_side)
        end->next_role = -1;
    else if (s->grid->periodic)
        s->seam.next_role--;
    if (s->inside && passes_centres(line))
        mark_inside(s, line, begin->u, end->u);
}

static surfsim_status scan_line(sweep *s, int32_t line)
{
    crossing *begin = NULL, *end = NULL, *entry = NULL; /* entry is set while the line is covered */
    size_t shapes = 0, erasers = 0;                     /* that wind round this point */
    for (size_t i = 0; i < s->active_count; i++) {
        crossing *c = &s->active[i];
        size_t *covering = c->polygon < s->figure->first_eraser ? &shapes : &erasers;
        int32_t *winding = &s->windings[c->polygon];
        *covering += *winding == 0;
        *winding += c->winding;
        *covering -= *winding == 0;
        if (shapes > 0 && erasers == 0) {
            entry = entry ? entry : c;
            continue;
        }
        if (entry && c->u - entry->u >= SLIVER_CELLS) {
            const bool apart = end && entry->u - end->u >= GAP_CELLS;
            if (apart)
                take_interval(s, line, begin, end);
            begin = apart || !end ? entry : begin;
            end = c;
        }
        entry = NULL;
    }
    if (end)
        take_interval(s, line, begin, end);
    for (size_t i = 0; i < s->active_count; i++)
        SS_TRY(take_next_role(s, &s->active[i], line));
    return take_next_role(s, &s->seam, line);
}

/* Lines that cross the same upright edges as `line` have nothing new to tell. */
static int32_t next_line(const sweep *s, int32_t line)
{
    int32_t next = s->last_line + 1;
    if (s->next_edge < s->edge_count)
        next = s->edges[s->next_edge].first_line;
    for (size_t i = 0; i < s->active_count; i++) {
        if (s->active[i].slope != 0)
            return line + 1;
        next = SS_MIN(next, s->active[i].last_line + 1);
    }
    for (int32_t centre = line + 1; s->inside && centre < next; centre++)
        if (passes_centres(centre))
            return centre;
    return next;
}

static surfsim_status run_sweep(sweep *s)
{
    SS_TRY(SS_ALLOC(s->ctx, s->windings, s->figure->count));
    SS_TRY(list_edges(s));
    size_t crossings = 0;
    for (int32_t line = 1; line <= s->last_line; line = next_line(s, line)) {
        SS_TRY(advance_edges(s, line));
        SS_TRY(admit_edges(s, line));
        SS_TRY(scan_line(s, line));
        crossings += s->active_count + (size_t)s->length / 256;
        if (crossings > 2 * (size_t)SS_QUICK_TURNS) {
            crossings = 0;
            SS_TRY(ss_allow_cancel(s->ctx));
        }
    }
    SS_TRY(advance_edges(s, s->last_line + 1));
    return end_stretch(s, &s->seam, s->last_line + 1);
}

surfsim_status ss_outline_sweep(surfsim_context *ctx, const ss_grid *grid, const ss_figure *figure,
                                uint8_t *inside, ss_outline *outline)
{
    const int32_t cells[2] = {grid->nx, grid->ny};
    if (SS_MAX(cells[0], cells[1]) >= INT32_MAX / LINES_PER_CELL)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "a mask spans at most %d cells, not %d by %d",
                       INT32_MAX / LINES_PER_CELL - 1, cells[0], cells[1]);
    for (int along = 0; along < 2; along++) {
        sweep s = {.ctx = ctx,
                   .grid = grid,
                   .figure = figure,
                   .along = along,
                   .length = cells[along],
                   .width = cells[!along],
                   .last_line = cells[!along] * LINES_PER_CELL - 1,
                   .outline = outline};
        s.inside = inside;
        s.seam = (crossing){.high_v = s.width, .last_line = s.last_line, .traced = true};
        const surfsim_status status = run_sweep(&s);
        free(s.edges);
        free(s.active);
        free(s.arriving);
        free(s.windings);
        SS_TRY(status);
    }
    return SURFSIM_OK;
}
