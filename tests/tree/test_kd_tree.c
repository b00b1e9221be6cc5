#include "tree/cases.h"

#define LIST_CASE(name) cmocka_unit_test(name),

int main(void)
{
    const struct CMUnitTest tests[] = {TREE_CASES(LIST_CASE)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
