/* The driver's part in compiling, and its errors in the user's terms. */
#include "bsp/compiler.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CAUSE_BYTES = 512
};

/* Reads "[+PIECE]:LINE:COLUMN", which follows the file's name. NULL if that is no place of ours. */
static const bsp_mark *find_mark(const surfsim_module *module, const char *place, bool *is_exact)
{
    char *end = (char *)place;
    const long piece = *end == '+' ? strtol(end + 1, &end, 10) : 1;
    const long line = *end == ':' ? strtol(end + 1, &end, 10) : 0;
    const long column = *end == ':' ? strtol(end + 1, &end, 10) : 0;
    const bsp_mark *found = NULL;
    BSP_EACH (const bsp_mark, mark, module->marks)
        if (line > 0 && mark->line == line && mark->piece == piece &&
            (!found || mark->column <= column)) {
            if (found && mark->column < found->column)
                break;
            found = mark;
        }
    *is_exact = found && found->column == column;
    return found;
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

/* How much of the driver's words to leave out here: address spaces, and what names gained. */
static size_t noise_length(const char *text)
{
    static const char *const words[] = {"__private ", " __private",  "__private",
                                        "__global ",  "__constant ", "_cl_"};
    for (size_t w = 0; w < SS_COUNT(words); w++)
        if (prefix_length(text, words[w]))
            return strlen(words[w]);
    if (prefix_length(text, " (vector of ") || prefix_length(text, " (aka '"))
        return strcspn(text, ")\n") + (text[strcspn(text, ")\n")] == ')');
    const size_t digits = prefix_length(text, "__") ? strspn(text + 2, "0123456789") : 0;
    return digits ? digits + 2 : 0;
}

static void reword(const char *text, char cause[CAUSE_BYTES])
{
    const size_t unknown = prefix_length(text, "implicit declaration of function ");
    if (unknown) {
        snprintf(cause, CAUSE_BYTES, "there is no function %.*s",
                 (int)strcspn(text + unknown, " \n"), text + unknown);
        return;
    }
    size_t length = 0;
    while (*text && *text != '\n' && length + 1 < CAUSE_BYTES) {
        const size_t noise = noise_length(text);
        if (noise)
            text += noise;
        else
            cause[length++] = *text++;
    }
    cause[length] = '\0';
}

/* Compilers write "error: PLACE: CAUSE" or "PLACE: error: CAUSE"; PoCL may add to the place. */
static const char *cause_after(const char *place)
{
    const char *colon = strstr(place, ": ");
    if (!colon)
        return place;
    return colon + 2 + prefix_length(colon + 2, "error: ");
}

surfsim_status ss_bsp_explain_log(const surfsim_module *module, surfsim_status status)
{
    const char *log = strchr(surfsim_context_message(module->ctx), '\n');
    for (const char *at = log; at && (at = strstr(at, module->label)); at++) {
        bool is_exact;
        const bsp_mark *mark = find_mark(module, at + strlen(module->label), &is_exact);
        if (!mark)
            continue;
        char cause[CAUSE_BYTES];
        reword(cause_after(at), cause);
        return ss_bsp_fail(module, mark->token, "%s",
                           is_exact && mark->cause ? mark->cause : cause);
    }
    return status;
}

static surfsim_status take_sizes(const surfsim_module *module, const uint64_t *sizes)
{
    const uint64_t *size = sizes;
    BSP_EACH (const bsp_type, type, module->types) {
        if (!type->in_buffer || type->bytes)
            continue;
        const uint64_t most = type->in_array ? BSP_MAX_ELEMENT_BYTES : BSP_MAX_VALUE_BYTES;
        if (*size == 0 || *size > most)
            return ss_bsp_fail(module, type->token,
                               "this takes %llu bytes, but what is kept in %s has 1 to %llu",
                               (unsigned long long)*size, type->in_array ? "an array" : "variables",
                               (unsigned long long)most);
        size++;
    }
    BSP_EACH (bsp_type, type, module->types)
        if (type->in_buffer && !type->bytes)
            type->bytes = (uint32_t)*sizes++;
    return SURFSIM_OK;
}

static surfsim_status measure_types(surfsim_module *module)
{
    surfsim_context *ctx = module->ctx;
    size_t count = 0;
    BSP_EACH (const bsp_type, type, module->types)
        count += type->in_buffer && !type->bytes;
    if (count == 0)
        return SURFSIM_OK;
    ss_buffer sizes;
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint64_t), &sizes));
    void *mapped = NULL;
    surfsim_status status = SS_RUN(ctx, &module->program, "bsp_probe", 1, SS_BUFFER(sizes));
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, &sizes, SS_READ, &mapped);
    if (status == SURFSIM_OK)
        status = take_sizes(module, mapped);
    ss_buffer_unmap(ctx, &sizes, mapped);
    ss_buffer_release(ctx, &sizes);
    return status;
}

surfsim_status ss_bsp_build(surfsim_module *module)
{
    if (module->built)
        return SURFSIM_OK;
    SS_TRY(ss_device_open(module->ctx));
    if (module->has_double && !ss_device_of(module->ctx)->has_double) {
        const bsp_token *token = module->tokens;
        while (!ss_bsp_names_double(token))
            token++;
        return ss_bsp_fail(module, token, "this device has no double precision; use float");
    }
    const surfsim_status status = ss_program_build(module->ctx, &module->program, "");
    if (status != SURFSIM_OK)
        return status == SURFSIM_ERR_DEVICE ? ss_bsp_explain_log(module, status) : status;
    SS_TRY(measure_types(module));
    module->built = true;
    return SURFSIM_OK;
}
