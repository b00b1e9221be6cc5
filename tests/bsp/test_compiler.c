/* The compiler on the host: its messages, its limits and its plan.
 * With an argument, prints generated source instead. */
#include "bsp/harness.h"

#include <stdio.h>

enum {
    ROOM = 1 << 19
};

static char text[ROOM];

static void assert_refused(const char *source, const char *words)
{
    surfsim_module *module;
    assert_fails(surfsim_module_create(ctx, NULL, source, strlen(source), &module),
                 SURFSIM_ERR_ARGUMENT, words);
    assert_null(module);
}

static void mistakes_in_spawn(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"if (i > 3) barrier;",
         "4:12: every thread must reach this 'barrier', but the 'if' on line 4 depends on 'i'"},
        {"while (a[thread.rank]) { i = scan(+, 1); }", "4:30: every thread must reach this 'scan'"},
        {"for (int k = 0; k < i; k++) thread.kill(k);",
         "4:29: every thread must reach this 'kill'"},
        {"for (int k = 0; k < 3; k += i) barrier;", "4:29: this loop holds a barrier"},
        {"for (;;) { barrier; if (i) break; }", "4:28: all threads or none must take this 'break'"},
        {"for (;;) { if (i) continue; barrier; }",
         "4:19: all threads or none must take this 'continue'"},
        {"if (i) { require { n = 1; } }", "4:10: every thread must reach this 'require'"},
        {"switch (n) { case 1: barrier; }", "4:1: a switch cannot hold a barrier"},
        {"n = i;", "4:1: all threads share 'n'"},
        {"require { n = i; }", "4:15: require runs once, but each thread has its own 'i'"},
        {"a[i] = 1;", "4:1: 'a' is an input"},
        {"int *p = &b[i];", "4:10: the address of an element of 'b'"},
        {"int *p = &i; barrier; *p = 1;", "4:6: 'p' holds a pointer"},
        {"b[0] = vload2(0, a).x;", "4:18: the array 'a' can only be indexed"},
        {"b[i] = thread.get(0, i, 0);", "4:15: thread.get reads 'i' as it was at the last barrier"},
        {"while (i) thread.put(0, i, 1);", "4:18: thread.put sends one value"},
        {"i = 1 + reduce(+, i);", "4:9: 'reduce' ends a superstep, so it stands alone"},
        {"float f = reduce(|, i);", "4:18: '|' needs integers"},
        {"b[i] = depht;", "4:8: 'depht' is not declared"},
        {"flaot x = 1;", "4:1: 'flaot' is not a type"},
        {"b[i] = 1\nb[i] = 2;", "4:8: expected ';' after '1'"},
        {"int i;", "4:5: 'i' is declared already, on line 3"},
        {"float w[n];", "4:9: this length must be a number"},
        {"return;", "4:1: a pass cannot return"},
        {"local int x;", "4:1: 'local' is not supported"},
        {"goto end;", "4:1: 'goto' is not supported"},
        {"spawn (3) {}", "4:1: spawn cannot stand within spawn"},
        {"thread.rank = 1;", "4:1: this can be read but not changed"},
        {"printf(\"%s\", i);", "4:8: printf has no '%s'"},
        {"printf(\"%d %d\", i);", "4:1: the format needs 2 value(s)"},
        {"/* \xc2\xb5 */ i = \xe2\x80\x9c;", "4:13: the byte 0xe2"},
        {"#include \"/etc/passwd\"", "4:1: #include is not supported"}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        snprintf(
            text, ROOM,
            "pass p(in int a[], out int b[], int n) {\nspawn (n) {\nint i = thread.rank;\n%s\n}}",
            cases[c][0]);
        assert_refused(text, cases[c][1]);
    }
    assert_refused("", "pass:1:1: there is no pass");
    assert_refused("pass p() { barrier; }", "1:12: 'barrier' belongs in spawn");
    assert_refused("int f(int x) { return f(x); }", "1:23: 'f' cannot call itself");
    assert_refused("collective void c() { c(); } pass p() { spawn (1) c(); }",
                   "1:23: 'c' cannot call");
    assert_refused("pass p(float a[]) {}", "1:14: say whether the array 'a' is in, out or inout");
}

static const char *repeated(const char *start, const char *format, int count, const char *end)
{
    char *at = text + sprintf(text, "%s", start);
    for (int n = 0; n < count; n++)
        at += sprintf(at, format, n + 1, n, n);
    sprintf(at, "%s", end);
    return text;
}

static void limits(void **state)
{
    (void)state;
    assert_refused(repeated("", "    ", 70000, ""), "at most 262144 are accepted");
    assert_refused(repeated("pass p() {", "{", 9999, ""), "nest at most 64 deep");
    assert_refused(repeated("pass p() { int x = ", "-(", 9999, ""), "nest at most 64 deep");
    assert_refused(repeated("pass p() { int x = 1", "+1", 9999, ";}"), "chains at most 256");
    assert_refused(repeated("pass p() { int x = ", "1 ? 1 : ", 9999, ""), "nest at most 64 deep");
    assert_refused(repeated("pass p() { int x[1] = ", "{", 9999, ""), "nest at most 64 deep");
    assert_refused(repeated("pass p() {", "if (1) 1; else ", 9999, ""), "nest at most 64 deep");
    assert_refused(
        repeated("#define A 1+1+1+1+1+1+1+1\npass p() { spawn (1) { int y[A+A+A+A+A+A+A+A];",
                 "y[0];", 5000, "}}"),
        "the generated source would pass");
    assert_refused(repeated("pass p() {", "{int x;}", 1025, "}"), "at most 1024 variables");
    assert_refused(repeated("pass p() { spawn (1) {", "1; barrier;", 1025, "}}"),
                   "at most 1024 kernels");
    assert_refused(repeated("", "#define M%d M%d M%d\n", 40, "M40"), "with macros expanded");
    assert_refused(repeated("collective void c0() {}", "collective void c%d() { c%d(); c%d(); }",
                            40, "pass p() { spawn (1) c40(); }"),
                   "with collectives expanded");
    assert_refused(
        repeated("pass p() { spawn (1) { int x;", "thread.put(0, x, 1);", 70, "barrier;}}"),
        "bytes of arguments");
}

static void only_live_variables_get_columns_and_share_them(void **state)
{
    (void)state;
    const char *source = "pass p(inout int a[]) { spawn (len(a)) {\n"
                         "int brief = a[thread.rank], first = brief + 1; barrier;\n"
                         "int second = 2 * first; barrier;\n"
                         "float third = second; barrier;\n"
                         "brief = third; a[thread.rank] = brief; } }";
    surfsim_module *module = compile_text(source, false, false);
    assert_contains(surfsim_module_plan(module),
                    "column 1: int first (line 2), float third (line 4)\n"
                    "      column 2: int second (line 3)\n");
    assert_null(strstr(surfsim_module_plan(module), "brief"));
    assert_contains(surfsim_module_source(module), "#line 3 \"test.pass\"");
    surfsim_module_destroy(module);
    module = compile_text(source, false, true);
    assert_contains(surfsim_module_plan(module), "column 4: float third");
    surfsim_module_destroy(module);
}

static void files_as_editors_save_them(void **state)
{
    (void)state;
    surfsim_module *clean =
        compile_text("#define N 1 + \\\n2\npass p(out int n) {\nn = N; // x\n}", 0, 0);
    surfsim_module *saved = compile_text("\xef\xbb\xbf#define N 1 + \\\r\n2\r\npass "
                                         "p(out\xc2\xa0int n) {\r\n\tn = N; // \xb5\r\n}\r\n",
                                         0, 0);
    assert_string_equal(surfsim_module_source(clean), surfsim_module_source(saved));
    surfsim_module_destroy(clean);
    surfsim_module_destroy(saved);

    const surfsim_module_params params = {sizeof params, .file = "a\"\n#error b"};
    assert_ok(surfsim_module_create(ctx, &params, "pass p() { 1; }", 15, &clean));
    assert_null(strstr(surfsim_module_source(clean), "#error"));
    surfsim_module_destroy(clean);
}

static int print_source(const char *file, bool checked)
{
    test_setup(NULL);
    surfsim_module *module = compile_file(file, checked);
    fputs(surfsim_module_source(module), stdout);
    surfsim_module_destroy(module);
    return test_teardown(NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return print_source(argv[1], argc > 2 && strcmp(argv[2], "checked") == 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_spawn), cmocka_unit_test(limits),
        cmocka_unit_test(only_live_variables_get_columns_and_share_them),
        cmocka_unit_test(files_as_editors_save_them)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
