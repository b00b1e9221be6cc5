/* The real loader with no driver. It looks for drivers once, so this is a program of its own. */
#include "core/compute.h"
#include "support/support.h"

#include <stdlib.h>
#include <unistd.h>

static void the_message_says_what_to_install(void **state)
{
    (void)state;
    size_t count = 1;
    ss_buffer buffer;
    assert_fails(surfsim_device_count(ctx, &count), SURFSIM_ERR_NO_DEVICE, "no OpenCL driver");
    assert_int_equal(count, 0);
    assert_fails(ss_buffer_create(ctx, 4, &buffer), SURFSIM_ERR_NO_DEVICE, "pocl-opencl-icd");
}

int main(void)
{
    char no_drivers[] = "no-drivers-XXXXXX";
    if (!mkdtemp(no_drivers))
        return EXIT_FAILURE;
    setenv("OCL_ICD_VENDORS", no_drivers, 1);
    unsetenv("OCL_ICD_FILENAMES");
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_message_says_what_to_install)};
    const int failures = cmocka_run_group_tests(tests, test_setup, test_teardown);
    rmdir(no_drivers);
    return failures;
}
