/* A pass as the host runs it: kernels, and the operations between them. */
#ifndef SS_BSP_PLAN_H
#define SS_BSP_PLAN_H

#include "bsp/syntax.h"

enum {
    BSP_MAX_VARIABLES = 1024 /* in a pass */
};

/* Of flat private variables, by number. */
typedef struct bsp_set {
    uint64_t words[BSP_MAX_VARIABLES / 64];
} bsp_set;

static inline bool ss_bsp_has(const bsp_set *set, const bsp_variable *variable)
{
    return set->words[variable->number / 64] >> variable->number % 64 & 1;
}

static inline void ss_bsp_include(bsp_set *set, const bsp_variable *variable)
{
    set->words[variable->number / 64] |= UINT64_C(1) << variable->number % 64;
}

/* What one kernel does with a variable, array or tree that outlives it. */
typedef struct bsp_use {
    bsp_variable *variable;
    bool declared;
    bool defined; /* given a whole value before any other mention */
    bool used, written;
    bool fetched; /* by thread.get */
    bool loads, stores;
    /* Arrays. */
    bsp_list accesses; /* of bsp_expression, by slot */
    bool by_rank, needs_layout;
    bool shadowed; /* in checked mode, if its accesses could race */
} bsp_use;

/* A kernel: a superstep, or code that runs once. Its parameters follow the order of `uses`. */
typedef struct bsp_step {
    const char *name;
    bool on_threads;
    bool has_offsets; /* some element has one */
    bsp_list statements;
    bsp_list uses;
    bsp_list puts;       /* of bsp_expression */
    bsp_list reductions; /* of bsp_sync: those that a CPU starts within this kernel */
} bsp_step;

/* One that is fetched by some threads while others store it needs two columns. */
static inline bool ss_bsp_needs_twin(const bsp_use *use)
{
    return use->fetched && use->stores;
}

typedef struct bsp_operation {
    enum {
        BSP_DO_STEP,
        BSP_DO_SPAWN,    /* as many threads as `variable` has elements, or else as the answer */
        BSP_DO_ALLOCATE, /* `variable`, with the answer as its length */
        BSP_DO_BRANCH,   /* to `target` if the answer is 0 */
        BSP_DO_JUMP,
        BSP_DO_DELIVER, /* the puts of `step` */
        BSP_DO_SYNC
    } kind;
    const bsp_token *token;
    bsp_step *step; /* for a reduction: the one that started it, if any */
    const bsp_sync *sync;
    bsp_variable *variable;
    size_t target;
    bsp_set uses, defines, live_in, live_out;
} bsp_operation;

typedef struct bsp_plan {
    const bsp_token *token;
    bsp_statement *body;
    bsp_list parameters, arrays, trees; /* of bsp_variable */
    bsp_list functions;                 /* of bsp_token: the host's */
    bsp_list uniforms, privates;        /* of bsp_variable: the flat ones */
    bsp_list operations;
    bsp_list columns; /* of bsp_variable: the first to use each */
    bsp_type *uniform_type;
} bsp_plan;

#endif
