/* A module as parsed. Names are resolved and collectives inlined; the driver checks types. */
#ifndef SS_BSP_SYNTAX_H
#define SS_BSP_SYNTAX_H

#include "cl/bsp/layout.h"
#include "core/compute.h"

#include <string.h>
#include <surfsim/pass.h>

typedef struct bsp_list {
    void **items;
    size_t count, room;
} bsp_list;

/* Declares `item`, a pointer to `type`, for each entry. */
#define BSP_EACH(type, item, list)                                                                 \
    for (size_t item##_at = 0, item##_left = 0; !item##_left && item##_at < (list).count;          \
         item##_at++)                                                                              \
        for (__typeof__(type) *(item) = (item##_left = 1, (list).items[item##_at]); item##_left;   \
             item##_left = 0)

typedef struct bsp_token {
    enum {
        BSP_END,
        BSP_NAME,
        BSP_NUMBER,
        BSP_STRING,
        BSP_SYMBOL
    } kind;
    const char *text; /* a string's has its quotes */
    int line, column;
} bsp_token;

static inline bool ss_bsp_is(const bsp_token *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

/* `words` has a space before and after each. */
bool ss_bsp_is_one_of(const bsp_token *token, const char *words);

typedef struct bsp_type {
    const char *name;
    const char *stored; /* one word, for the type in a buffer: a bool travels as a uchar */
    const bsp_token *token;
    surfsim_type scalar; /* 0 unless it is a number or a vector */
    int components;
    uint32_t bytes; /* 0 until the driver has measured it */
    bool holds_pointer;
    bool in_array;  /* some array has elements of this type */
    bool in_buffer; /* so its size is needed */
} bsp_type;

/* "unknown" for a value that is no surfsim_type. */
const char *ss_bsp_scalar_name(int32_t scalar);
double ss_bsp_read_number(surfsim_type scalar, const void *numbers, size_t index);
/* False if the type cannot hold the value. */
bool ss_bsp_write_number(surfsim_type scalar, void *numbers, size_t index, double value);

static inline bool ss_bsp_is_floating(const bsp_type *type)
{
    return type && (type->scalar == SURFSIM_FLOAT32 || type->scalar == SURFSIM_FLOAT64);
}

typedef struct bsp_expression bsp_expression;
typedef struct bsp_statement bsp_statement;
typedef struct bsp_variable bsp_variable;

typedef enum bsp_role {
    BSP_PRIVATE, /* of one thread, or of a function */
    BSP_UNIFORM,
    BSP_ARRAY, /* a parameter or a temporary, in a buffer */
    BSP_TREE,
    BSP_CONSTANT,
    BSP_FUNCTION,
    BSP_COLLECTIVE,
    BSP_TYPE
} bsp_role;

struct bsp_variable {
    bsp_role role;
    const bsp_token *token;
    const char *name; /* in the generated source */
    bsp_type *type;
    int stars;
    bsp_list lengths; /* of bsp_expression: a small array's, which is not in a buffer */
    bsp_expression *initial;
    bool is_const, is_hidden;
    bool is_parameter, is_input, is_output;
    bool starts_set;        /* a temporary that was given zeros */
    int corners;            /* the kd_kind that a tree's queries need */
    int writes;             /* after its declaration */
    int uniform_writes;     /* those by `reduce`, or by the head of a `for` that holds a barrier */
    bsp_variable *set_flag; /* in checked mode, for one that is declared with no value */
    int number;             /* among the pass's arrays, its trees, or its flat private variables */

    /* Declared where supersteps are cut, so it may outlive its own. */
    bool is_flat;
    bool cannot_be_promoted;
    bsp_type *storage; /* of one thread's value */
    int column;        /* -1 if it needs none */
    size_t offset;     /* a scalar parameter's, among the uniforms */
};

typedef enum bsp_query {
    BSP_NEAREST,
    BSP_NEIGHBOURS,
    BSP_WITHIN,
    BSP_RAYCAST,
    BSP_CLOSEST,
    BSP_LOCATE
} bsp_query;

/* `a`, `b` and `c` are the operands in order. `a` starts a list in calls and braces. */
struct bsp_expression {
    enum {
        BSP_WORD, /* a literal, or a name that the driver knows */
        BSP_VARIABLE,
        BSP_PARENTHESES,
        BSP_BRACES,
        BSP_DESIGNATOR,
        BSP_PREFIX,
        BSP_POSTFIX,
        BSP_BINARY,
        BSP_ASSIGN,
        BSP_CHOICE,
        BSP_CAST,
        BSP_SIZEOF,
        BSP_MEMBER,
        BSP_INDEX,   /* has a variable if it is that of a small array, whose length is known */
        BSP_ELEMENT, /* of a buffer */
        BSP_CALL,
        BSP_RANK,
        BSP_SIZE,
        BSP_LENGTH,
        BSP_LAYOUT, /* shape, origin or spacing */
        BSP_GET,
        BSP_PUT, /* `a` and `b` assign the address and the message to its outbox */
        BSP_QUERY,
        BSP_ASSERT,
        BSP_PRINTF,
        BSP_WATCH,
        /* The compiler's own. */
        BSP_TRIP,    /* a loop's condition */
        BSP_INTEGER, /* `a`, which must be one */
        BSP_WRAP,    /* `text`(a) */
        BSP_COPIES,
        BSP_RESULT /* of a reduction */
    } kind;
    const bsp_token *token;
    const char *text;
    bsp_expression *a, *b, *c, *next;
    bsp_variable *variable;
    bsp_type *type;
    int stars; /* a cast's */
    int height;
    bool reads, writes, in_part, is_atomic;
    bool by_rank;       /* an element whose index is the thread's rank */
    const char *offset; /* or else, if it is the rank plus a uniform, that uniform as a long */
    uint32_t site;
    /* An element's place in the shadow, an index's depth, a result's, a watch's, a bsp_query. */
    uint32_t slot;
};

typedef enum bsp_sync_kind {
    BSP_BARRIER,
    BSP_REDUCE,
    BSP_SCAN,
    BSP_SORT,
    BSP_KILL,
    BSP_FORK,
    BSP_HOST
} bsp_sync_kind;

/* The kernels of one operation on one type. */
typedef struct bsp_fold {
    const bsp_type *type;
    const char *operation; /* as in BSP_SUM */
    const char *name;
    bool scans;
} bsp_fold;

/* Its operands and its result are hidden variables, so they get columns as any others do. */
typedef struct bsp_sync {
    bsp_sync_kind kind;
    bsp_list operands; /* a host call's start with whether it is wanted */
    bsp_variable *result;
    bsp_expression *total; /* a reduction's BSP_RESULT */
    const bsp_fold *fold;
    size_t function; /* among the pass's */
} bsp_sync;

struct bsp_statement {
    enum {
        BSP_EXPRESSION, /* `value` is NULL if it is empty */
        BSP_DECLARATION,
        BSP_BLOCK,
        BSP_IF,
        BSP_LOOP, /* `while` and `for`, whose first clause comes before it in a block */
        BSP_DO,
        BSP_SWITCH,
        BSP_CASE,
        BSP_BREAK,
        BSP_CONTINUE,
        BSP_RETURN,
        BSP_SPAWN,
        BSP_REQUIRE,
        BSP_ALLOCATE,
        BSP_SYNC,   /* `body` works out its operands, and `otherwise` takes its result */
        BSP_ANSWER, /* gives `value` to the host */
        BSP_VERBATIM,
        BSP_DEFINITION /* of a function; `otherwise` declares its parameters */
    } kind;
    const bsp_token *token, *end;
    bsp_expression *value, *step;
    bsp_statement *body, *otherwise, *next; /* each starts a list */
    bsp_variable *variable;
    bsp_sync *sync;
    bool cuts;       /* it is or holds something that ends a kernel */
    bool is_control; /* the first clause of a `for` that cuts */
};

/* Visits every node, children first. The first takes one expression, the second one statement. */
typedef void bsp_visit_fn(void *user, bsp_expression *node);
void ss_bsp_visit(bsp_expression *expression, bsp_visit_fn *visit, void *user);
void ss_bsp_visit_statement(bsp_statement *statement, bsp_visit_fn *visit, void *user);

#endif
