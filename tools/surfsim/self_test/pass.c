/* A pass that compacts, sorts, scans and reduces. */
#include "cases.h"

enum {
    ODD_COUNT = 20011
};

/* It shuffles the numbers below 2n, keeps the odd ones and sorts them. The first k of those add up
 * to k squared. */
static const char SOURCE[] = "pass squares(int n, out int sums[n], out int total) {\n"
                             "    spawn (2 * n) {\n"
                             "        int number = thread.rank * 7919 % (2 * n);\n"
                             "        thread.kill(number % 2 == 0);\n"
                             "        thread.sortby(number);\n"
                             "        int below = scan(+, number);\n"
                             "        int all = reduce(+, number);\n"
                             "        require { total = all; }\n"
                             "        sums[thread.rank] = below;\n"
                             "    }\n"
                             "}\n";

static surfsim_status sum_odd_numbers(surfsim_pass *pass, findings *found)
{
    const double count = ODD_COUNT;
    double total = 0;
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_pass_set(pass, "n", &count, 1));
    SS_TRY(surfsim_pass_run(pass, NULL));
    SS_TRY(surfsim_pass_get(pass, "total", &total, 1));
    SS_TRY(surfsim_pass_map(pass, "sums", &view));
    int right = 0;
    for (int64_t k = 0; k < view.shape[0]; k++)
        right += ((const int32_t *)view.data)[k] == k * k;
    add_view(found, &view);
    surfsim_pass_unmap(pass, &view);
    add_check(found, "right sums after sort and scan", right, count, 0);
    add_check(found, "sum of the odd numbers", total, count * count, 0);
    return SURFSIM_OK;
}

surfsim_status test_pass(surfsim_context *ctx, findings *found)
{
    surfsim_module *module;
    surfsim_pass *pass = NULL;
    SS_TRY(surfsim_module_create(ctx, NULL, SOURCE, sizeof SOURCE - 1, &module));
    surfsim_status status = surfsim_pass_create(module, NULL, &pass);
    if (status == SURFSIM_OK)
        status = sum_odd_numbers(pass, found);
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
    return status;
}
