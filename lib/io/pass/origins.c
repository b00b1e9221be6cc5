#include "io/pass/origins.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RENUMBERINGS = 16 /* that one thread is followed back through; each takes a run */
};

surfsim_status ssio_origins_ask(ssio_open_pass *open, const char *question, ssio_origins *out)
{
    out->open = open;
    out->question = question;
    const size_t length = strcspn(question, "[ ");
    const char *at = question + length + strspn(question + length, " ");
    while (*at && strchr(out->place.count ? ",]" : "[", *at) && out->place.count < 8) {
        const char *digits = at + (strncmp(at, "][", 2) == 0 ? 2 : 1);
        digits += strspn(digits, " ");
        const size_t count = strspn(digits, "0123456789");
        if (count == 0 || count > 15)
            break;
        out->place.axes[out->place.count++] = strtoll(digits, NULL, 10);
        at = digits + count + strspn(digits + count, " ");
    }
    if (out->place.count == 0 || strcmp(at, "]") != 0)
        return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT,
                         "\"%.200s\" must name an element of an array, as in z[12] or z[3,4]",
                         question);
    char name[2 * SSIO_PASS_NAME_BYTES];
    ssio_format(name, sizeof name, "%.*s", (int)(length < 100 ? length : 100), question);
    ssio_pass_parameter *array;
    SS_TRY(ssio_pass_find_parameter(open, name, SURFSIM_PASS_ARRAY, &array));
    out->array = array;
    if (!array->info.is_output)
        return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is an input, so the pass writes nothing there", name);
    return SSIO_ALLOC(open->ctx, out->items, SSIO_MAX_ORIGINS);
}

/* One index counts through the whole array, as in the pass. Several are NumPy's. */
static surfsim_status find_element(const ssio_origins *origins, const surfsim_view *view,
                                   ssio_access *out)
{
    const ssio_open_pass *open = origins->open;
    ssio_shape shape = ssio_pass_result_shape(open, origins->array, view);
    if (origins->place.count == 1)
        shape = (ssio_shape){1, {(int64_t)ssio_shape_size(&shape)}};
    if (origins->place.count != shape.count)
        return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT, "%s: give one index, or all %zu",
                         origins->question, shape.count);
    for (size_t axis = 0; axis < shape.count; axis++) {
        if (origins->place.axes[axis] >= shape.axes[axis])
            return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s is outside the array; that index must be below %lld",
                             origins->question, (long long)shape.axes[axis]);
        out->index = out->index * shape.axes[axis] + origins->place.axes[axis];
    }
    out->value_count = (size_t)view->components;
    for (size_t c = 0; c < out->value_count; c++)
        out->values[c] = (double)ssio_number_at(view->data, view->type,
                                                (size_t)out->index * out->value_count + c);
    return SURFSIM_OK;
}

static void append(ssio_accesses *list, const ssio_access *access)
{
    if (list->count == SSIO_SHOWN_ACCESSES)
        memmove(list->items, list->items + 1, --list->count * sizeof *list->items);
    list->items[list->count++] = *access;
    list->total++;
}

static ssio_access access_of(const surfsim_pass_event *event)
{
    ssio_access access = {event->kind,
                          event->line,
                          event->column,
                          event->superstep,
                          event->thread,
                          event->index,
                          .source = SSIO_NOT_FOLLOWED};
    ssio_format(access.name, sizeof access.name, "%s", event->name);
    for (; access.value_count < event->value_count && access.value_count < SSIO_MAX_COMPONENTS;
         access.value_count++)
        access.values[access.value_count] = event->values[access.value_count];
    return access;
}

static bool is_write(int32_t kind)
{
    return kind == SURFSIM_PASS_WROTE || kind == SURFSIM_PASS_ATOMIC;
}

static bool is_same_element(const ssio_access *a, const ssio_access *b)
{
    return a->index == b->index && strcmp(a->name, b->name) == 0;
}

static surfsim_status run_again(const ssio_origins *origins, surfsim_pass_run_params *params)
{
    params->record = 1;
    SS_TRY(ssio_pass_bind_inputs(origins->open));
    const surfsim_status status = surfsim_pass_run(origins->open->pass, params);
    return status == SURFSIM_ERR_ARGUMENT && origins->failure[0] ? SURFSIM_OK : status;
}

static void note_write(void *user, const surfsim_pass_event *event)
{
    ssio_origin *origin = user;
    const ssio_access access = access_of(event);
    if (is_write(access.kind) && is_same_element(&access, &origin->read) &&
        access.superstep < origin->read.superstep)
        append(&origin->writes, &access);
}

static const char *past_token(const char *at)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (strncmp(at, "//", 2) == 0)
        return at + strcspn(at, "\n");
    if (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/"))
        return strstr(at + 2, "*/") + 2;
    if (*at == '"' || *at == '\'') {
        const char quote = *at++;
        while (*at && *at != quote)
            at += 1 + (*at == '\\' && at[1]);
        return at + (*at != '\0');
    }
    const size_t length = strspn(at, letters);
    return at + (length ? length : 1);
}

/* The record does not say when threads are spawned, so the source must. Gives the word "spawn" that
 * an access stands under, or NULL if it is in a collective. */
static const char *spawn_of(const char *text, const ssio_access *access)
{
    const char *end = text, *spawn = NULL;
    for (int line = 1; line < access->line && strchr(end, '\n'); line++)
        end = strchr(end, '\n') + 1;
    end += strnlen(end, access->column > 0 ? (size_t)access->column - 1 : 0);
    for (const char *next; text < end; text = next) {
        next = past_token(text);
        if (next - text == sizeof "spawn" - 1 && strncmp(text, "spawn", (size_t)(next - text)) == 0)
            spawn = text;
        if (next - text == sizeof "collective" - 1 &&
            strncmp(text, "collective", (size_t)(next - text)) == 0)
            spawn = NULL;
    }
    return spawn;
}

/* What one rank did up to a superstep, since it was last renumbered or spawned. */
typedef struct stretch {
    int64_t thread, last_superstep;
    const ssio_access *write; /* if set, the stretch ends with this */
    const char *text, *spawn;
    ssio_accesses seen, kept;
    ssio_access start; /* its `kind` is 0 unless that was a renumbering */
} stretch;

static void note_access(void *user, const surfsim_pass_event *event)
{
    stretch *part = user;
    const ssio_access access = access_of(event);
    const char *spawn = part->spawn && access.thread >= 0 ? spawn_of(part->text, &access) : NULL;
    const bool is_another_thread = spawn && spawn != part->spawn;
    if (access.thread == part->thread && access.kind != SURFSIM_PASS_PRINTED &&
        access.kind <= SURFSIM_PASS_RENUMBERED && access.superstep < part->last_superstep &&
        (is_another_thread || access.kind == SURFSIM_PASS_RENUMBERED)) {
        part->seen.count = part->seen.total = 0;
        part->start = is_another_thread ? (ssio_access){0} : access;
        return;
    }
    if (access.kind < SURFSIM_PASS_READ || access.kind > SURFSIM_PASS_GOT ||
        access.thread != part->thread || access.superstep > part->last_superstep)
        return;
    append(&part->seen, &access);
    if (part->write && is_write(access.kind) && access.superstep == part->last_superstep &&
        is_same_element(&access, part->write))
        part->kept = part->seen;
}

static void prepend(ssio_accesses *list, const ssio_access *items, size_t count, uint64_t total)
{
    const size_t room = SSIO_SHOWN_ACCESSES - list->count, taken = count < room ? count : room;
    memmove(list->items + taken, list->items, list->count * sizeof *items);
    memcpy(list->items, items + count - taken, taken * sizeof *items);
    list->count += taken;
    list->total += total;
}

/* Follows the thread back through kill, fork and sortby. */
static surfsim_status find_history(const ssio_origins *origins, ssio_access end, stretch *part,
                                   ssio_accesses *out)
{
    for (int runs = 0; runs <= MAX_RENUMBERINGS && out->count < SSIO_SHOWN_ACCESSES; runs++) {
        surfsim_pass_run_params params;
        surfsim_pass_run_params_init(&params, sizeof params);
        params.event = note_access;
        params.user = part;
        params.first_thread = params.last_thread = part->thread;
        part->text = origins->open->setup->text;
        part->spawn = spawn_of(part->text, &end);
        SS_TRY(run_again(origins, &params));
        const ssio_accesses *found = part->write ? &part->kept : &part->seen;
        prepend(out, found->items, found->count, found->total);
        end = part->start;
        if (!end.kind)
            break;
        prepend(out, &end, 1, 1);
        *part = (stretch){.thread = end.index, .last_superstep = end.superstep};
    }
    return SURFSIM_OK;
}

static surfsim_status explain(const ssio_origins *origins, ssio_origin *origin, stretch *part)
{
    const ssio_access *read = &origin->read;
    if (read->kind == SURFSIM_PASS_GOT) {
        *part = (stretch){.thread = read->index, .last_superstep = read->superstep - 1};
        return find_history(origins, *read, part, &origin->history);
    }
    surfsim_pass_run_params params;
    surfsim_pass_run_params_init(&params, sizeof params);
    params.event = note_write;
    params.user = origin;
    params.array = read->name;
    params.first_index = params.last_index = read->index;
    SS_TRY(run_again(origins, &params));
    if (origin->writes.count == 0)
        return SURFSIM_OK;
    const ssio_access *write = &origin->writes.items[origin->writes.count - 1];
    *part = (stretch){write->thread, write->superstep, .write = write};
    return find_history(origins, *write, part, &origin->history);
}

static bool is_only_input(const ssio_open_pass *open, const char *name)
{
    for (size_t i = 0; i < open->parameter_count; i++)
        if (strcmp(open->parameters[i].info.name, name) == 0)
            return !open->parameters[i].info.is_output;
    return false;
}

/* Queues a new origin if the read needs one. */
static int source_of(ssio_origins *origins, const ssio_accesses *history, size_t at)
{
    const ssio_access *read = &history->items[at];
    if (read->kind == SURFSIM_PASS_READ && is_only_input(origins->open, read->name))
        return SSIO_FROM_INPUT;
    for (const ssio_access *own = history->items; own < read; own++)
        if (read->kind == SURFSIM_PASS_READ && is_write(own->kind) && is_same_element(own, read) &&
            own->superstep == read->superstep)
            return SSIO_FROM_OWN_WRITE;
    for (size_t i = 0; i < origins->count; i++) {
        const ssio_access *known = &origins->items[i].read;
        if (known->kind == read->kind && known->superstep == read->superstep &&
            is_same_element(known, read))
            return (int)i;
    }
    if (origins->count == SSIO_MAX_ORIGINS)
        return SSIO_NOT_FOLLOWED;
    origins->items[origins->count].read = *read;
    return (int)origins->count++;
}

surfsim_status ssio_origins_trace(ssio_origins *origins)
{
    ssio_access *asked = &origins->items[origins->count++].read;
    *asked = (ssio_access){SURFSIM_PASS_READ, .superstep = INT64_MAX};
    ssio_format(asked->name, sizeof asked->name, "%s", origins->array->info.name);
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_pass_map(origins->open->pass, asked->name, &view));
    surfsim_status status = find_element(origins, &view, asked);
    surfsim_pass_unmap(origins->open->pass, &view);
    SS_TRY(status);
    stretch *part;
    status = SSIO_ALLOC(origins->open->ctx, part, 1);
    for (size_t i = 0; i < origins->count && status == SURFSIM_OK; i++) {
        ssio_accesses *history = &origins->items[i].history;
        status = explain(origins, &origins->items[i], part);
        for (size_t at = history->count; at-- > 0;)
            if (history->items[at].kind == SURFSIM_PASS_READ ||
                history->items[at].kind == SURFSIM_PASS_GOT)
                history->items[at].source = source_of(origins, history, at);
    }
    free(part);
    return status;
}

void ssio_origins_release(ssio_origins *origins)
{
    free(origins->items);
}
