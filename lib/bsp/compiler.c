#include "bsp/compiler.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Under ASan each allocation gets a block of its own, so that an overrun leaves the block. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_CLANG_ASAN
#endif
#endif
#if defined __SANITIZE_ADDRESS__ || defined HAS_CLANG_ASAN
#define LEAST_BLOCK_BYTES 1
#else
#define LEAST_BLOCK_BYTES (1 << 16)
#endif

enum {
    CAUSE_BYTES = 1024
};

struct bsp_block {
    bsp_block *next;
    size_t used, room;
    alignas(max_align_t) char bytes[];
};

static surfsim_status fail_at(const surfsim_module *module, const bsp_token *at, const char *format,
                              va_list arguments)
{
    char cause[CAUSE_BYTES];
    vsnprintf(cause, sizeof cause, format, arguments);
    return ss_fail(module->ctx, SURFSIM_ERR_ARGUMENT, "%s:%d:%d: %s", module->file, at->line,
                   at->column, cause);
}

surfsim_status ss_bsp_fail(const surfsim_module *module, const bsp_token *at, const char *format,
                           ...)
{
    va_list arguments;
    va_start(arguments, format);
    const surfsim_status status = fail_at(module, at, format, arguments);
    va_end(arguments);
    return status;
}

void ss_bsp_refuse(surfsim_module *module, const bsp_token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    module->status = fail_at(module, at, format, arguments);
    va_end(arguments);
    longjmp(module->failure, 1);
}

void *ss_bsp_alloc(surfsim_module *module, size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    bsp_block *block = module->blocks;
    if (!block || block->room - block->used < bytes) {
        const size_t room = SS_MAX(bytes, LEAST_BLOCK_BYTES);
        block = ss_alloc(module->ctx, 1, sizeof *block + room);
        if (!block) {
            module->status = SURFSIM_ERR_MEMORY;
            longjmp(module->failure, 1);
        }
        block->next = module->blocks;
        block->room = room;
        module->blocks = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

void ss_bsp_release_blocks(surfsim_module *module)
{
    while (module->blocks) {
        bsp_block *block = module->blocks;
        module->blocks = block->next;
        free(block);
    }
}

void ss_bsp_add(surfsim_module *module, bsp_list *list, const void *item)
{
    if (list->count == list->room) {
        list->room = SS_MAX(2 * list->room, 4);
        void **items = ss_bsp_alloc(module, list->room * sizeof *items);
        if (list->count > 0)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = (void *)item;
}

static void append(surfsim_module *module, bsp_text *text, size_t length, const char *format,
                   va_list arguments)
{
    if (text->length + length >= text->room) {
        text->room = 2 * text->length + length + 1;
        char *chars = ss_bsp_alloc(module, text->room);
        if (text->length > 0)
            memcpy(chars, text->chars, text->length);
        text->chars = chars;
    }
    vsnprintf(text->chars + text->length, length + 1, format, arguments);
    text->length += length;
}

#define APPEND_ARGUMENTS(module, text, format)                                                     \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const int length = vsnprintf(NULL, 0, format, arguments);                                  \
        va_end(arguments);                                                                         \
        va_start(arguments, format);                                                               \
        append(module, text, (size_t)length, format, arguments);                                   \
        va_end(arguments);                                                                         \
    } while (0)

void ss_bsp_print(surfsim_module *module, bsp_text *text, const char *format, ...)
{
    APPEND_ARGUMENTS(module, text, format);
}

const char *ss_bsp_format(surfsim_module *module, const char *format, ...)
{
    bsp_text text = {0};
    APPEND_ARGUMENTS(module, &text, format);
    return text.chars;
}

bool ss_bsp_is_one_of(const bsp_token *token, const char *words)
{
    const size_t length = strlen(token->text);
    if (length == 0)
        return false;
    for (const char *at = words + 1; (at = strstr(at, token->text)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

void ss_bsp_visit(bsp_expression *expression, bsp_visit_fn *visit, void *user)
{
    if (!expression)
        return;
    for (bsp_expression *operand = expression->a; operand; operand = operand->next)
        ss_bsp_visit(operand, visit, user);
    ss_bsp_visit(expression->b, visit, user);
    ss_bsp_visit(expression->c, visit, user);
    visit(user, expression);
}

void ss_bsp_visit_statement(bsp_statement *statement, bsp_visit_fn *visit, void *user)
{
    ss_bsp_visit(statement->value, visit, user);
    for (bsp_statement *inner = statement->body; inner; inner = inner->next)
        ss_bsp_visit_statement(inner, visit, user);
    for (bsp_statement *inner = statement->otherwise; inner; inner = inner->next)
        ss_bsp_visit_statement(inner, visit, user);
    ss_bsp_visit(statement->step, visit, user);
}
