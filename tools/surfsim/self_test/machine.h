/* The parts of the self-test's report that say where it ran. */
#ifndef SURFSIM_TOOL_SELF_TEST_MACHINE_H
#define SURFSIM_TOOL_SELF_TEST_MACHINE_H

#include <surfsim/context.h>

void print_machine(void);
void print_device(const surfsim_device_info *device);

#endif
