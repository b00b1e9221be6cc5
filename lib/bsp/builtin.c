/* What the language adds to expressions: thread.*, len, tree queries and the debugging calls. */
#include "bsp/format.h"
#include "bsp/parser.h"
#include "cl/geometry/tree/layout.h"

static bsp_expression *read_received(bsp_parser *parser, const bsp_token *call)
{
    ss_bsp_expect(parser, ",");
    const bsp_token *name = parser->at;
    bsp_variable *variable = ss_bsp_named(parser, BSP_PRIVATE, "a variable declared in spawn");
    if (variable->stars || variable->lengths.count || variable->type->holds_pointer)
        BSP_REFUSE(parser, name, "thread.%s takes no array and no pointer", call->text);
    ss_bsp_expect(parser, ",");
    return ss_bsp_mention(parser, variable, name);
}

static bsp_expression *read_get(bsp_parser *parser, const bsp_token *call)
{
    bsp_expression *rank = ss_bsp_integer(parser);
    bsp_variable *variable = read_received(parser, call)->variable;
    bsp_expression *node = ss_bsp_node(parser, BSP_GET, call, rank, ss_bsp_operand(parser));
    node->variable = variable;
    node->type = variable->type;
    variable->type->in_array = true;
    return ss_bsp_site(parser, node);
}

/* Each put has an outbox of one message, which its superstep declares. */
static bsp_expression *read_put(bsp_parser *parser, const bsp_token *call)
{
    bsp_expression *rank = ss_bsp_wrap(parser, "bsp_address", ss_bsp_integer(parser));
    const bsp_expression *receiver = read_received(parser, call);
    bsp_variable *variable = receiver->variable;
    if (variable->is_const)
        BSP_REFUSE(parser, receiver->token, "'%s' is constant", receiver->token->text);
    variable->writes++;
    variable->set_flag = NULL;
    bsp_variable *to =
        ss_bsp_hidden(parser, call, "to", ss_bsp_number_type(parser->module, "uint"));
    bsp_variable *message = ss_bsp_hidden(parser, call, "message", variable->type);
    bsp_expression *address = ss_bsp_assign(parser, ss_bsp_mention(parser, to, call), rank);
    bsp_expression *content =
        ss_bsp_assign(parser, ss_bsp_mention(parser, message, call), ss_bsp_operand(parser));
    bsp_expression *node = ss_bsp_node(parser, BSP_PUT, call, address, content);
    node->variable = variable;
    return node;
}

static bsp_expression *read_thread_member(bsp_parser *parser)
{
    const bsp_token *start = ss_bsp_take(parser);
    ss_bsp_expect(parser, ".");
    const bsp_token *member = parser->at;
    if (!ss_bsp_is_one_of(member, " rank size get put "))
        ss_bsp_expected(parser, "rank, size, get, put, fork, kill or sortby");
    ss_bsp_take(parser);
    const bsp_place place = parser->scope.place;
    if (place == BSP_IN_REQUIRE && !ss_bsp_is(member, "size"))
        BSP_REFUSE(parser, start, "require runs once, so it has no thread.%s", member->text);
    if (place != BSP_IN_SPAWN && place != BSP_IN_REQUIRE)
        BSP_REFUSE(parser, start, "thread.%s belongs in spawn or in a collective", member->text);
    if (ss_bsp_is_one_of(member, " rank size "))
        return ss_bsp_node(parser, ss_bsp_is(member, "rank") ? BSP_RANK : BSP_SIZE, start, NULL,
                           NULL);
    ss_bsp_expect(parser, "(");
    bsp_expression *node =
        ss_bsp_is(member, "get") ? read_get(parser, member) : read_put(parser, member);
    ss_bsp_expect(parser, ")");
    return node;
}

static bsp_expression *read_measure(bsp_parser *parser, const bsp_token *call)
{
    bsp_expression *node =
        ss_bsp_node(parser, ss_bsp_is(call, "len") ? BSP_LENGTH : BSP_LAYOUT, call, NULL, NULL);
    node->variable = ss_bsp_named(parser, BSP_ARRAY, "an array of the pass");
    if (node->kind == BSP_LAYOUT)
        node->type =
            ss_bsp_number_type(parser->module, ss_bsp_is(call, "shape") ? "int3" : "float3");
    ss_bsp_expect(parser, ")");
    return node;
}

static const struct {
    const char *name, *usage;
    int corners, arguments;
} queries[] = {
    [BSP_NEAREST] = {"nearest", "(tree, point)", KD_POINTS, 1},
    [BSP_NEIGHBOURS] = {"neighbours", "(tree, point, indices, distances)", KD_POINTS, 3},
    [BSP_WITHIN] = {"within", "(tree, point, radius)", KD_POINTS, 2},
    [BSP_RAYCAST] = {"raycast", "(tree, origin, direction)", KD_TRIANGLES, 2},
    [BSP_CLOSEST] = {"closest", "(tree, point)", KD_TRIANGLES, 1},
    [BSP_LOCATE] = {"locate", "(tree, point)", KD_TETRAHEDRA, 1},
};

static void require_list(bsp_parser *parser, const bsp_expression *list, const char *type)
{
    if (list->kind != BSP_VARIABLE || list->variable->role != BSP_PRIVATE ||
        list->variable->lengths.count != 1 || list->variable->stars ||
        strcmp(list->variable->type->name, type) != 0)
        BSP_REFUSE(parser, list->token, "neighbours fills a thread's own array, such as %s a[8]",
                   type);
}

static bsp_expression *read_query(bsp_parser *parser, const bsp_token *call, bsp_query query)
{
    bsp_expression *node = ss_bsp_node(parser, BSP_QUERY, call, NULL, NULL);
    bsp_variable *tree = ss_bsp_named(parser, BSP_TREE, "a parameter that is a tree");
    if (!ss_bsp_accept(parser, ",") || ss_bsp_arguments(parser, node) != queries[query].arguments)
        BSP_REFUSE(parser, call, "write %s%s", call->text, queries[query].usage);
    if (tree->corners && tree->corners != queries[query].corners)
        BSP_REFUSE(parser, call, "%s needs another kind of tree than an earlier search of '%s'",
                   call->text, tree->token->text);
    if (query == BSP_NEIGHBOURS) {
        require_list(parser, node->a->next, "int");
        require_list(parser, node->a->next->next, "float");
    }
    tree->corners = queries[query].corners;
    node->variable = tree;
    node->slot = query;
    parser->module->queries |= 1U << query;
    return node;
}

/* Joins the strings at hand, without their quotes and escapes. */
static const char *read_string(bsp_parser *parser)
{
    static const char letters[] = "ntr\\\"'", meanings[] = "\n\t\r\\\"'";
    if (parser->at->kind != BSP_STRING)
        ss_bsp_expected(parser, "a string");
    bsp_text text = {0};
    ss_bsp_print(parser->module, &text, "%s", "");
    while (parser->at->kind == BSP_STRING) {
        const bsp_token *token = ss_bsp_take(parser);
        for (const char *at = token->text + 1; at[1]; at++) {
            char meaning = *at;
            if (*at == '\\') {
                const char *letter = strchr(letters, *++at);
                if (!letter)
                    BSP_REFUSE(parser, token, "the escapes are \\n, \\t, \\r, \\\\, \\\" and \\'");
                meaning = meanings[letter - letters];
            }
            if (text.length == BSP_MAX_STRING)
                BSP_REFUSE(parser, token, "a string has at most %d bytes", BSP_MAX_STRING);
            ss_bsp_print(parser->module, &text, "%c", meaning);
        }
    }
    return text.chars;
}

static bsp_expression *read_printf(bsp_parser *parser, const bsp_token *call)
{
    bsp_expression *node = ss_bsp_node(parser, BSP_PRINTF, call, NULL, NULL);
    const bsp_token *format = parser->at;
    node->text = read_string(parser);
    int given = 0, wanted = 0;
    if (ss_bsp_accept(parser, ","))
        given = ss_bsp_arguments(parser, node);
    else
        ss_bsp_expect(parser, ")");
    bsp_conversion conversion = {.end = node->text};
    for (; ss_bsp_next_conversion(conversion.end, &conversion); wanted++)
        if (!conversion.letter)
            BSP_REFUSE(parser, format,
                       "printf has no '%.*s'; it has d, i, u, x, o, c, f, e, g and a",
                       (int)(conversion.end - conversion.start), conversion.start);
    if (given != wanted)
        BSP_REFUSE(parser, call, "the format needs %d value(s), but is given %d", wanted, given);
    if (given > BSP_RECORD_WORDS)
        BSP_REFUSE(parser, call, "printf takes at most %d values", BSP_RECORD_WORDS);
    return node;
}

static bsp_expression *read_assert(bsp_parser *parser, const bsp_token *call)
{
    const bsp_token *first = parser->at;
    bsp_expression *node = ss_bsp_node(parser, BSP_ASSERT, call, ss_bsp_operand(parser), NULL);
    bsp_text text = {0};
    for (const bsp_token *token = first; token < parser->at && text.length < BSP_MAX_STRING;
         token++) {
        const bool touches =
            token == first || (token->line == token[-1].line &&
                               token->column - token[-1].column == (int)strlen(token[-1].text));
        ss_bsp_print(parser->module, &text, "%s%s", touches ? "" : " ", token->text);
    }
    node->text = ss_bsp_accept(parser, ",") ? read_string(parser) : text.chars;
    ss_bsp_expect(parser, ")");
    return node;
}

static bsp_expression *read_watch(bsp_parser *parser, const bsp_token *call)
{
    surfsim_module *module = parser->module;
    bsp_token *name = memcpy(BSP_NEW(module, bsp_token), parser->at, sizeof *name);
    name->text = name->kind == BSP_STRING ? read_string(parser) : ss_bsp_new_name(parser)->text;
    const size_t length = strlen(name->text);
    if (length == 0 || length > BSP_MAX_NAME ||
        strspn(name->text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") <
            length)
        BSP_REFUSE(parser, name, "a watch's name has 1 to %d letters, digits and _", BSP_MAX_NAME);
    ss_bsp_expect(parser, ",");
    bsp_expression *node = ss_bsp_node(parser, BSP_WATCH, call, ss_bsp_operand(parser), NULL);
    ss_bsp_expect(parser, ")");
    while (node->slot < module->watches.count &&
           !ss_bsp_is(module->watches.items[node->slot], name->text))
        node->slot++;
    if (node->slot == BSP_MAX_WATCHES)
        BSP_REFUSE(parser, name, "a file has at most %d watches", BSP_MAX_WATCHES);
    if (node->slot == module->watches.count && module->checked)
        ss_bsp_add(module, &module->watches, name);
    return node;
}

/* Without checked mode these vanish, arguments and all. */
static bsp_expression *read_debugging(bsp_parser *parser, const bsp_token *call)
{
    bsp_expression *node = ss_bsp_is(call, "printf")   ? read_printf(parser, call)
                           : ss_bsp_is(call, "assert") ? read_assert(parser, call)
                                                       : read_watch(parser, call);
    return parser->module->checked ? ss_bsp_site(parser, node)
                                   : ss_bsp_literal(parser, call, "(void)0");
}

bsp_expression *ss_bsp_builtin(bsp_parser *parser)
{
    const bsp_token *call = parser->at;
    if (ss_bsp_is(call, "thread"))
        return read_thread_member(parser);
    if (!ss_bsp_is(call + 1, "("))
        return NULL;
    if (ss_bsp_is(call, "resize"))
        BSP_REFUSE(parser, call, "resize is a statement, outside spawn or in require");
    parser->at += 2;
    if (ss_bsp_is_one_of(call, " len shape origin spacing "))
        return read_measure(parser, call);
    if (ss_bsp_is_one_of(call, " printf assert watch "))
        return read_debugging(parser, call);
    for (size_t query = 0; query < SS_COUNT(queries); query++)
        if (ss_bsp_is(call, queries[query].name))
            return read_query(parser, call, (bsp_query)query);
    parser->at = call;
    return NULL;
}
