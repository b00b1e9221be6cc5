/* The built-in types, and what can be told of an expression's without the driver. */
#include "core/types.h"
#include "bsp/compiler.h"

#include <float.h>
#include <math.h>

/* `above` is the least whole number that is too large. */
static const struct {
    const char *name;
    double least, above;
} scalars[] = {
    [SURFSIM_INT8] = {"char", -0x1p7, 0x1p7},     [SURFSIM_UINT8] = {"uchar", 0, 0x1p8},
    [SURFSIM_INT16] = {"short", -0x1p15, 0x1p15}, [SURFSIM_UINT16] = {"ushort", 0, 0x1p16},
    [SURFSIM_INT32] = {"int", -0x1p31, 0x1p31},   [SURFSIM_UINT32] = {"uint", 0, 0x1p32},
    [SURFSIM_INT64] = {"long", -0x1p63, 0x1p63},  [SURFSIM_UINT64] = {"ulong", 0, 0x1p64},
    [SURFSIM_FLOAT32] = {"float", 0, 0},          [SURFSIM_FLOAT64] = {"double", 0, 0}};

#define FOR_SCALARS(X)                                                                             \
    X(SURFSIM_INT8, int8_t)                                                                        \
    X(SURFSIM_UINT8, uint8_t)                                                                      \
    X(SURFSIM_INT16, int16_t)                                                                      \
    X(SURFSIM_UINT16, uint16_t)                                                                    \
    X(SURFSIM_INT32, int32_t)                                                                      \
    X(SURFSIM_UINT32, uint32_t)                                                                    \
    X(SURFSIM_INT64, int64_t)                                                                      \
    X(SURFSIM_UINT64, uint64_t)                                                                    \
    X(SURFSIM_FLOAT32, float)                                                                      \
    X(SURFSIM_FLOAT64, double)

const char *ss_bsp_scalar_name(int32_t scalar)
{
    return scalar > 0 && (size_t)scalar < SS_COUNT(scalars) ? scalars[scalar].name : "unknown";
}

double ss_bsp_read_number(surfsim_type scalar, const void *numbers, size_t index)
{
#define READ(code, type)                                                                           \
    case code: {                                                                                   \
        type number;                                                                               \
        memcpy(&number, (const char *)numbers + index * sizeof number, sizeof number);             \
        return (double)number;                                                                     \
    }
    switch (scalar) {
        FOR_SCALARS(READ)
    }
    return NAN;
}

bool ss_bsp_write_number(surfsim_type scalar, void *numbers, size_t index, double value)
{
    if (scalars[scalar].above > 0 &&
        !(value >= scalars[scalar].least && value < scalars[scalar].above && value == floor(value)))
        return false;
    if (scalar == SURFSIM_FLOAT32 && isfinite(value) && fabs(value) > FLT_MAX)
        return false;
#define WRITE(code, type)                                                                          \
    case code:                                                                                     \
        memcpy((char *)numbers + index * sizeof(type), &(type){(type)value}, sizeof(type));        \
        break;
    switch (scalar) {
        FOR_SCALARS(WRITE)
    }
    return true;
}

bsp_type *ss_bsp_new_type(surfsim_module *module, const char *name, const bsp_token *at)
{
    if (at && module->types.count >= BSP_MAX_NAMES)
        ss_bsp_refuse(module, at, "a file has at most %d types", BSP_MAX_NAMES);
    bsp_type *type = BSP_NEW(module, bsp_type);
    *type = (bsp_type){.name = name, .stored = name, .token = at, .components = 1};
    ss_bsp_add(module, &module->types, type);
    return type;
}

static bsp_type *intern(surfsim_module *module, const char *name, surfsim_type scalar,
                        int components)
{
    BSP_EACH (bsp_type, type, module->types)
        if (!type->token && strcmp(type->name, name) == 0)
            return type;
    bsp_type *type = ss_bsp_new_type(module, name, NULL);
    type->scalar = scalar;
    type->components = components;
    type->bytes = (uint32_t)ss_type_bytes(scalar) * (components == 3 ? 4 : components);
    if (strcmp(name, "bool") == 0)
        type->stored = "uchar";
    return type;
}

bsp_type *ss_bsp_number_type(surfsim_module *module, const char *name)
{
    static const char *const widths[] = {[1] = "", "2", "3", "4", [8] = "8", [16] = "16"};
    if (strcmp(name, "bool") == 0)
        return intern(module, "bool", SURFSIM_UINT8, 1);
    if (strcmp(name, "size_t") == 0 || strcmp(name, "ptrdiff_t") == 0)
        name = *name == 's' ? "ulong" : "long";
    for (size_t s = 1; s < SS_COUNT(scalars); s++) {
        const size_t length = strlen(scalars[s].name);
        if (strncmp(name, scalars[s].name, length) != 0)
            continue;
        for (size_t width = 1; width < SS_COUNT(widths); width++)
            if (widths[width] && strcmp(name + length, widths[width]) == 0)
                return intern(module, name, (surfsim_type)s, (int)width);
    }
    return NULL;
}

static bsp_type *type_of_literal(surfsim_module *module, const char *text)
{
    const bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if (strpbrk(text, is_hex ? "pP" : ".eE") && *text != '\'')
        return strchr("fF", text[strlen(text) - 1]) ? ss_bsp_number_type(module, "float") : NULL;
    /* A short decimal number is surely an int. */
    return strspn(text, "0123456789") == strlen(text) && strlen(text) < 10
               ? ss_bsp_number_type(module, "int")
               : NULL;
}

/* The usual arithmetic conversions. */
static bsp_type *common_type(surfsim_module *module, bsp_type *a, bsp_type *b)
{
    static const surfsim_type by_rank[] = {SURFSIM_FLOAT64, SURFSIM_FLOAT32, SURFSIM_UINT64,
                                           SURFSIM_INT64, SURFSIM_UINT32};
    if (!a || !b || !a->scalar || !b->scalar)
        return NULL;
    if (a->components > 1 || b->components > 1)
        return a->components > 1 ? a : b;
    for (size_t rank = 0; rank < SS_COUNT(by_rank); rank++)
        if (a->scalar == by_rank[rank] || b->scalar == by_rank[rank])
            return a->scalar == by_rank[rank] ? a : b;
    return ss_bsp_number_type(module, "int");
}

bsp_type *ss_bsp_infer(surfsim_module *module, const bsp_expression *expression)
{
    const bsp_token *token = expression->token;
    bsp_type *a = expression->a ? expression->a->type : NULL;
    bsp_type *b = expression->b ? expression->b->type : NULL;
    switch (expression->kind) {
    case BSP_WORD:
        return token->kind == BSP_NUMBER ? type_of_literal(module, token->text) : NULL;
    case BSP_PARENTHESES:
        return a;
    case BSP_PREFIX:
        return ss_bsp_is_one_of(token, " + - ~ ") ? common_type(module, a, a) : NULL;
    case BSP_BINARY:
        if (ss_bsp_is_one_of(token, " << >> "))
            return common_type(module, a, a);
        return ss_bsp_is_one_of(token, " + - * / % & | ^ ") ? common_type(module, a, b) : NULL;
    case BSP_MEMBER:
        return a && a->components > 1 && ss_bsp_is_one_of(token + 1, " x y z w ")
                   ? ss_bsp_number_type(module, scalars[a->scalar].name)
                   : NULL;
    case BSP_RANK:
    case BSP_SIZE:
    case BSP_LENGTH:
        return ss_bsp_number_type(module, "int");
    default:
        return NULL;
    }
}

bool ss_bsp_names_double(const bsp_token *token)
{
    const char *at = strstr(token->text, "double");
    if (!at || token->kind != BSP_NAME)
        return false;
    if (at == token->text)
        return strspn(at + 6, "0123456789") == strlen(at + 6);
    return strncmp(token->text, "as_double", 9) == 0 ||
           strncmp(token->text, "convert_double", 14) == 0;
}
