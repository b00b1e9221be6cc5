/* Text to tokens, with macros expanded. */
#include "bsp/compiler.h"
#include "core/ascii.h"

typedef struct macro {
    const char *name;
    bsp_list body; /* of bsp_token */
    bool expanding;
} macro;

typedef struct lexer {
    surfsim_module *module;
    const char *at, *end;
    int line, column;
    bsp_list macros;
    bsp_token *tokens;
    size_t count, room, expansions;
} lexer;

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static char peek(const lexer *lex, size_t ahead)
{
    return ahead < (size_t)(lex->end - lex->at) ? lex->at[ahead] : '\0';
}

static bool starts(const lexer *lex, const char *text)
{
    return strlen(text) <= (size_t)(lex->end - lex->at) && memcmp(lex->at, text, strlen(text)) == 0;
}

static bool at_line_end(const lexer *lex)
{
    return lex->at == lex->end || *lex->at == '\n' || *lex->at == '\r';
}

/* A column is a character, however many bytes UTF-8 gives it. */
static void advance(lexer *lex, size_t bytes)
{
    for (; bytes > 0; bytes--, lex->at++) {
        if (*lex->at == '\n' || (*lex->at == '\r' && peek(lex, 1) != '\n')) {
            lex->line++;
            lex->column = 1;
        } else if ((*lex->at & 0xc0) != 0x80) {
            lex->column++;
        }
    }
}

static bsp_token here(const lexer *lex)
{
    return (bsp_token){BSP_END, "", lex->line, lex->column};
}

static void skip_comment(lexer *lex)
{
    const bsp_token start = here(lex);
    for (advance(lex, 2); !starts(lex, "*/"); advance(lex, 1))
        if (lex->at == lex->end)
            ss_bsp_refuse(lex->module, &start, "this comment has no closing */");
    advance(lex, 2);
}

static void skip_space(lexer *lex, bool within_line)
{
    while (lex->at < lex->end && !(within_line && at_line_end(lex))) {
        if (starts(lex, "/*")) {
            skip_comment(lex);
        } else if (starts(lex, "//")) {
            while (!at_line_end(lex))
                advance(lex, 1);
        } else if (starts(lex, "\\\r\n") || starts(lex, "\xef\xbb\xbf")) {
            const bool is_mark = *lex->at != '\\';
            advance(lex, 3);
            lex->column -= is_mark;
        } else if (starts(lex, "\\\n") || starts(lex, "\\\r") || starts(lex, "\xc2\xa0")) {
            advance(lex, 2);
        } else if (*lex->at && strchr(" \t\n\r\f\v", *lex->at)) {
            advance(lex, 1);
        } else {
            return;
        }
    }
}

static size_t number_length(const lexer *lex)
{
    for (size_t length = 1;; length++) {
        const char c = peek(lex, length);
        const bool is_sign = (c == '+' || c == '-') && strchr("eEpP", lex->at[length - 1]);
        if (!is_sign && !ss_is_digit(c) && !is_letter(c) && c != '.')
            return length;
    }
}

static size_t quoted_length(const lexer *lex, const bsp_token *token)
{
    const char quote = *lex->at;
    bool escaped = false;
    for (size_t length = 1;; length++) {
        const char c = peek(lex, length);
        if (c == '\0' || c == '\n' || c == '\r')
            ss_bsp_refuse(lex->module, token, "this %c is not closed on its line", quote);
        if (quote == '\'' && (c < ' ' || c > '~' || length > 5))
            ss_bsp_refuse(lex->module, token, "single quotes hold one ASCII character");
        if (c == quote && !escaped)
            return length + 1;
        escaped = c == '\\' && !escaped;
    }
}

static size_t symbol_length(const lexer *lex, const bsp_token *token)
{
    static const char *const longer[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t s = 0; s < SS_COUNT(longer); s++)
        if (*lex->at == *longer[s] && starts(lex, longer[s]))
            return strlen(longer[s]);
    const unsigned char c = (unsigned char)*lex->at;
    if (c && strchr("+-*/%&|^~!<>=?:;,.()[]{}#", c))
        return 1;
    if (c > ' ' && c <= '~')
        ss_bsp_refuse(lex->module, token, "'%c' has no meaning here", c);
    ss_bsp_refuse(lex->module, token, "the byte 0x%02x cannot stand here: %s", c,
                  c == 0 || c >= 0xfe ? "save the file as UTF-8"
                                      : "outside comments and strings, use ASCII");
}

static bsp_token read_token(lexer *lex)
{
    bsp_token token = here(lex);
    const char first = *lex->at;
    size_t length = 1;
    if (is_letter(first)) {
        token.kind = BSP_NAME;
        while (is_letter(peek(lex, length)) || ss_is_digit(peek(lex, length)))
            length++;
    } else if (ss_is_digit(first) || (first == '.' && ss_is_digit(peek(lex, 1)))) {
        token.kind = BSP_NUMBER;
        length = number_length(lex);
    } else if (first == '"' || first == '\'') {
        token.kind = first == '"' ? BSP_STRING : BSP_NUMBER;
        length = quoted_length(lex, &token);
    } else {
        token.kind = BSP_SYMBOL;
        length = symbol_length(lex, &token);
    }
    if (token.kind != BSP_STRING && length > BSP_MAX_NAME)
        ss_bsp_refuse(lex->module, &token, "a name or a number has at most %d characters",
                      BSP_MAX_NAME);
    token.text = memcpy(ss_bsp_alloc(lex->module, length + 1), lex->at, length);
    advance(lex, length);
    return token;
}

static macro *find_macro(const lexer *lex, const bsp_token *token)
{
    if (token->kind == BSP_NAME)
        BSP_EACH (macro, known, lex->macros)
            if (ss_bsp_is(token, known->name))
                return known;
    return NULL;
}

static bsp_token read_directive_word(lexer *lex)
{
    skip_space(lex, true);
    return at_line_end(lex) ? here(lex) : read_token(lex);
}

static void read_directive(lexer *lex, const bsp_token *hash)
{
    surfsim_module *module = lex->module;
    const bsp_token word = read_directive_word(lex);
    if (!ss_bsp_is(&word, "define"))
        ss_bsp_refuse(module, hash,
                      "#%s is not supported; the only directive is #define NAME VALUE", word.text);
    const bsp_token name = read_directive_word(lex);
    if (name.kind != BSP_NAME)
        ss_bsp_refuse(module, &name, "#define needs a name");
    if (peek(lex, 0) == '(')
        ss_bsp_refuse(module, &name, "a macro cannot have parameters; make '%s' a function",
                      name.text);
    if (find_macro(lex, &name))
        ss_bsp_refuse(module, &name, "'%s' is defined already", name.text);
    if (lex->macros.count == BSP_MAX_NAMES)
        ss_bsp_refuse(module, &name, "a file has at most %d macros", BSP_MAX_NAMES);
    macro *defined = BSP_NEW(module, macro);
    defined->name = name.text;
    for (bsp_token token; (token = read_directive_word(lex)).kind != BSP_END;)
        ss_bsp_add(module, &defined->body,
                   memcpy(BSP_NEW(module, bsp_token), &token, sizeof token));
    ss_bsp_add(module, &lex->macros, defined);
}

static void check_name(const lexer *lex, const bsp_token *token)
{
    const char *name = token->text;
    if (!strncmp(name, "bsp_", 4) || !strncmp(name, "BSP_", 4) || !strncmp(name, "kd_", 3) ||
        (strstr(name, "__") && !ss_bsp_is_one_of(token, " __constant __private ")) ||
        ss_bsp_is_one_of(token, " _Pragma asm "))
        ss_bsp_refuse(lex->module, token,
                      "'%s' is reserved, as are names that hold __ or start with bsp_ or kd_",
                      name);
    if (ss_bsp_is(token, "goto"))
        ss_bsp_refuse(lex->module, token, "'goto' is not supported; use a loop or an 'if'");
    lex->module->has_double |= ss_bsp_names_double(token);
}

/* A macro's tokens stand where its name stood. */
static void keep(lexer *lex, bsp_token token, int depth)
{
    if (++lex->expansions > BSP_MAX_TOKENS)
        ss_bsp_refuse(lex->module, &token, "with macros expanded, a file has at most %d tokens",
                      BSP_MAX_TOKENS);
    macro *known = find_macro(lex, &token);
    if (known && !known->expanding) {
        if (depth == BSP_MAX_NESTING)
            ss_bsp_refuse(lex->module, &token, "macros nest at most %d deep", BSP_MAX_NESTING);
        known->expanding = true;
        BSP_EACH (const bsp_token, part, known->body)
            keep(lex, (bsp_token){part->kind, part->text, token.line, token.column}, depth + 1);
        known->expanding = false;
        return;
    }
    if (token.kind == BSP_NAME)
        check_name(lex, &token);
    if (lex->count == lex->room) {
        lex->room *= 2;
        lex->tokens = memcpy(ss_bsp_alloc(lex->module, lex->room * sizeof token), lex->tokens,
                             lex->count * sizeof token);
    }
    lex->tokens[lex->count++] = token;
}

void ss_bsp_lex(surfsim_module *module, const char *text, size_t bytes)
{
    lexer lex = {module, text, text + bytes, .line = 1, .column = 1, .room = 256};
    if (bytes > BSP_MAX_TEXT_BYTES) {
        const bsp_token start = here(&lex);
        ss_bsp_refuse(module, &start, "the text has %zu bytes, and at most %d are accepted", bytes,
                      BSP_MAX_TEXT_BYTES);
    }
    lex.tokens = ss_bsp_alloc(module, lex.room * sizeof *lex.tokens);
    for (skip_space(&lex, false); lex.at < lex.end; skip_space(&lex, false)) {
        const bsp_token token = read_token(&lex);
        if (ss_bsp_is(&token, "#"))
            read_directive(&lex, &token);
        else
            keep(&lex, token, 0);
    }
    /* The parser looks a few tokens ahead without testing for the end. */
    for (int spare = 0; spare < 4; spare++)
        keep(&lex, here(&lex), 0);
    module->tokens = lex.tokens;
}
