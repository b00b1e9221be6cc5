/* The statements that end a superstep. */
#include "bsp/parser.h"

bool ss_bsp_starts_sync(const bsp_parser *parser, const bsp_token *token)
{
    if (token->kind != BSP_NAME)
        return false;
    if (ss_bsp_is(token, "thread"))
        return ss_bsp_is(token + 1, ".") && ss_bsp_is_one_of(token + 2, " sortby fork kill ");
    if (!ss_bsp_is(token + 1, "("))
        return ss_bsp_is(token, "host");
    const bsp_variable *known = ss_bsp_look_up(parser, token);
    if (known && known->role >= BSP_FUNCTION)
        return known->role == BSP_COLLECTIVE;
    return ss_bsp_is_one_of(token, " reduce scan ");
}

bsp_statement *ss_bsp_give(bsp_parser *parser, bsp_target target, bsp_expression *value)
{
    if (target.declares)
        return ss_bsp_declare(parser, target.variable, value);
    bsp_expression *variable = ss_bsp_mention(parser, target.variable, target.token);
    return ss_bsp_new_statement(parser, BSP_EXPRESSION, target.token,
                                ss_bsp_assign(parser, variable, value));
}

static bsp_type *named_type(const bsp_parser *parser, const char *name)
{
    return ss_bsp_number_type(parser->module, name);
}

static void add_before(bsp_statement *statement, bsp_statement *added)
{
    *ss_bsp_append(&statement->body, statement->body) = added;
}

static bsp_variable *add_operand(bsp_parser *parser, bsp_statement *statement, const char *purpose,
                                 bsp_type *type, bsp_expression *value)
{
    bsp_variable *operand =
        ss_bsp_hidden(parser, value ? value->token : statement->token, purpose, type);
    add_before(statement, ss_bsp_declare(parser, operand, value));
    ss_bsp_add(parser->module, &statement->sync->operands, operand);
    return operand;
}

static bsp_fold *fold_of(surfsim_module *module, const bsp_type *type, const char *operation)
{
    BSP_EACH (bsp_fold, fold, module->folds)
        if (strcmp(fold->type->stored, type->stored) == 0 && fold->operation == operation)
            return fold;
    bsp_fold *fold = BSP_NEW(module, bsp_fold);
    *fold = (bsp_fold){type, operation,
                       .name = ss_bsp_format(module, "bsp_%s_%s", operation, type->stored)};
    ss_bsp_add(module, &module->folds, fold);
    return fold;
}

static const char *read_operation(bsp_parser *parser, const bsp_type *type)
{
    static const char *const names[][2] = {
        {"+", "SUM"}, {"min", "MIN"}, {"max", "MAX"}, {"&", "AND"}, {"|", "OR"}};
    const bsp_token *sign = parser->at;
    if (ss_bsp_is_one_of(sign, " & | ") && ss_bsp_is_floating(type))
        BSP_REFUSE(parser, sign, "'%s' needs integers, but the result is %s", sign->text,
                   type->name);
    if (ss_bsp_is(sign, "+") && strcmp(type->name, "bool") == 0)
        BSP_REFUSE(parser, sign, "a sum cannot be a bool; use '|', or an int");
    for (size_t n = 0; n < SS_COUNT(names); n++)
        if (ss_bsp_accept(parser, names[n][0]))
            return names[n][1];
    ss_bsp_expected(parser, "+, min, max, & or |");
}

static void read_fold(bsp_parser *parser, bsp_statement *statement, bsp_target target)
{
    const bsp_token *keyword = statement->token;
    bsp_sync *sync = statement->sync;
    if (!target.variable || !target.variable->type->scalar)
        BSP_REFUSE(parser, keyword, "assign the result of %s to a number or a vector",
                   keyword->text);
    bsp_type *type = target.variable->type;
    ss_bsp_expect(parser, "(");
    bsp_fold *fold = fold_of(parser->module, type, read_operation(parser, type));
    ss_bsp_expect(parser, ",");
    bsp_variable *term = add_operand(parser, statement, "term", type, ss_bsp_operand(parser));
    ss_bsp_expect(parser, ")");
    sync->fold = fold;
    if (ss_bsp_is(keyword, "scan")) {
        sync->kind = BSP_SCAN;
        fold->scans = true;
        statement->otherwise = ss_bsp_give(parser, target, ss_bsp_mention(parser, term, keyword));
        return;
    }
    sync->kind = BSP_REDUCE;
    sync->total = ss_bsp_node(parser, BSP_RESULT, keyword, NULL, NULL);
    sync->total->type = type;
    statement->otherwise = ss_bsp_give(parser, target, sync->total);
    statement->variable = target.variable;
    target.variable->uniform_writes += !target.declares;
}

/* Keys are sorted 32 bits at a time. */
static void add_keys(bsp_parser *parser, bsp_statement *statement, bsp_expression *key)
{
    bsp_type *word = named_type(parser, "uint");
    if (key->type && (!key->type->scalar || key->type->components > 1))
        BSP_REFUSE(parser, key->token, "a key is one number, but this is %s", key->type->name);
    if (key->type && key->type->bytes <= sizeof(uint32_t)) {
        add_operand(parser, statement, "key", word, ss_bsp_wrap(parser, "(uint)bsp_key", key));
        return;
    }
    bsp_variable *whole = ss_bsp_hidden(parser, key->token, "key", named_type(parser, "ulong"));
    add_before(statement, ss_bsp_declare(parser, whole, ss_bsp_wrap(parser, "bsp_key", key)));
    add_operand(parser, statement, "low_key", word, ss_bsp_mention(parser, whole, key->token));
    add_operand(parser, statement, "high_key", word,
                ss_bsp_wrap(parser, "bsp_high_word", ss_bsp_mention(parser, whole, key->token)));
}

static void read_renumbering(bsp_parser *parser, bsp_statement *statement, bsp_target target)
{
    bsp_sync *sync = statement->sync;
    ss_bsp_take(parser);
    const bsp_token *member = ss_bsp_take(parser);
    if (target.variable && !ss_bsp_is(member, "fork"))
        BSP_REFUSE(parser, member, "thread.%s has no result", member->text);
    bsp_type *word = named_type(parser, "uint");
    ss_bsp_expect(parser, "(");
    if (ss_bsp_is(member, "sortby")) {
        sync->kind = BSP_SORT;
        add_keys(parser, statement, ss_bsp_operand(parser));
    } else if (ss_bsp_is(member, "kill")) {
        sync->kind = BSP_KILL;
        add_operand(parser, statement, "stays", word,
                    ss_bsp_wrap(parser, "!", ss_bsp_operand(parser)));
    } else {
        sync->kind = BSP_FORK;
        bsp_expression *copies =
            ss_bsp_node(parser, BSP_COPIES, statement->token, ss_bsp_integer(parser), NULL);
        add_operand(parser, statement, "copies", word, ss_bsp_site(parser, copies));
    }
    ss_bsp_expect(parser, ")");
    if (target.variable) {
        sync->result = ss_bsp_hidden(parser, member, "copy", named_type(parser, "int"));
        statement->otherwise =
            ss_bsp_give(parser, target, ss_bsp_mention(parser, sync->result, member));
    }
}

static bsp_statement *only_if(bsp_parser *parser, bsp_variable *wanted, bsp_statement *list)
{
    bsp_statement *statement = ss_bsp_new_statement(parser, BSP_IF, wanted->token,
                                                    ss_bsp_mention(parser, wanted, wanted->token));
    statement->body = ss_bsp_group(parser, wanted->token, list);
    return statement;
}

static size_t function_number(bsp_parser *parser, const bsp_token *name)
{
    bsp_list *functions = &parser->plan->functions;
    for (size_t number = 0; number < functions->count; number++)
        if (ss_bsp_is(functions->items[number], name->text))
            return number;
    ss_bsp_add(parser->module, functions, name);
    return functions->count - 1;
}

/* Arguments are worked out only by the threads that call. */
static void add_host_arguments(bsp_parser *parser, bsp_statement *statement, bsp_variable *wanted,
                               bsp_expression *arguments)
{
    bsp_statement *list = NULL, **end = &list;
    while (arguments) {
        bsp_expression *argument = arguments;
        arguments = argument->next;
        argument->next = NULL;
        if (!argument->type || !argument->type->scalar)
            BSP_REFUSE(parser, argument->token,
                       "the host takes numbers and vectors whose type is plain; cast this, as in "
                       "(float)(...)");
        bsp_variable *operand = add_operand(parser, statement, "argument", argument->type, NULL);
        end = ss_bsp_append(
            end, ss_bsp_give(parser, (bsp_target){operand, argument->token, false}, argument));
    }
    add_before(statement, only_if(parser, wanted, list));
}

static void read_host_call(bsp_parser *parser, bsp_statement *statement, bsp_target target)
{
    bsp_sync *sync = statement->sync;
    const bsp_token *name = ss_bsp_new_name(parser);
    sync->kind = BSP_HOST;
    sync->function = function_number(parser, name);
    ss_bsp_expect(parser, "(");
    bsp_expression *call = ss_bsp_node(parser, BSP_CALL, name, NULL, NULL);
    if (ss_bsp_arguments(parser, call) > BSP_MAX_HOST_ARGUMENTS)
        BSP_REFUSE(parser, name, "the host takes at most %d arguments", BSP_MAX_HOST_ARGUMENTS);
    bsp_expression *condition = ss_bsp_literal(parser, name, "1");
    if (ss_bsp_accept(parser, "when")) {
        ss_bsp_expect(parser, "(");
        condition = ss_bsp_wrap(parser, "!!", ss_bsp_expression(parser));
        ss_bsp_expect(parser, ")");
    }
    bsp_variable *wanted =
        add_operand(parser, statement, "calls", named_type(parser, "uint"), condition);
    add_host_arguments(parser, statement, wanted, call->a);
    if (!target.variable)
        return;
    if (!target.variable->type->scalar)
        BSP_REFUSE(parser, target.token, "the host answers with a number or a vector");
    sync->result = ss_bsp_hidden(parser, name, "answer", target.variable->type);
    /* Threads that do not call find 0 there. */
    statement->otherwise = ss_bsp_give(parser, target, ss_bsp_mention(parser, sync->result, name));
    if (!target.declares)
        statement->otherwise = only_if(parser, wanted, statement->otherwise);
}

bsp_statement *ss_bsp_sync(bsp_parser *parser, bsp_target target)
{
    const bsp_token *keyword = parser->at;
    if (parser->scope.place != BSP_IN_SPAWN)
        BSP_REFUSE(parser, keyword, "'%s' belongs in spawn or in a collective%s",
                   ss_bsp_is(keyword, "thread") ? keyword[2].text : keyword->text,
                   parser->scope.place == BSP_IN_REQUIRE ? ", outside require" : "");
    const bsp_variable *known = ss_bsp_look_up(parser, keyword);
    if (known && known->role == BSP_COLLECTIVE)
        return ss_bsp_inline_collective(parser, target);

    bsp_statement *statement = ss_bsp_new_statement(parser, BSP_SYNC, ss_bsp_take(parser), NULL);
    statement->sync = BSP_NEW(parser->module, bsp_sync);
    statement->cuts = true;
    if (ss_bsp_is(keyword, "thread"))
        read_renumbering(parser, statement, target);
    else if (ss_bsp_is(keyword, "host"))
        read_host_call(parser, statement, target);
    else if (!ss_bsp_is(keyword, "barrier"))
        read_fold(parser, statement, target);
    return statement;
}
