#include "io/sweep/flatten.h"

#include <string.h>

enum {
    NAME_BYTES = 256
};

typedef struct walk {
    const char *at;
    char name[NAME_BYTES];
    ssio_figure_fn *visit;
    void *user;
} walk;

static const char *past_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

static surfsim_status walk_children(walk *state, bool is_list);

static surfsim_status walk_value(walk *state)
{
    const char *value = state->at + strspn(state->at, ": ");
    if (*value == '"') {
        state->at = past_string(value);
        return SURFSIM_OK;
    }
    if (*value == '[' || *value == '{') {
        state->at = value + 1;
        return walk_children(state, *value == '[');
    }
    const size_t length = strcspn(value, ",\n]}");
    state->at = value + length;
    return state->visit(state->user, state->name, value, *value == 'n' ? 0 : length);
}

static surfsim_status walk_children(walk *state, bool is_list)
{
    const size_t used = strlen(state->name);
    const char *dot = used ? "." : "";
    for (size_t number = 1;; number++) {
        const char *key = state->at + strspn(state->at, ", \n");
        if (!*key || *key == ']' || *key == '}') {
            state->at = key + (*key != '\0');
            return SURFSIM_OK;
        }
        state->at = is_list ? key : past_string(key);
        if (is_list)
            ssio_format(state->name + used, NAME_BYTES - used, "%s%zu", dot, number);
        else
            ssio_format(state->name + used, NAME_BYTES - used, "%s%.*s", dot,
                        (int)(state->at - key - 2), key + 1);
        SS_TRY(walk_value(state));
    }
}

surfsim_status ssio_flatten_json(const char *members, ssio_figure_fn *visit, void *user)
{
    walk state = {.at = members, .visit = visit, .user = user};
    return walk_children(&state, false);
}
