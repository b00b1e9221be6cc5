#include "commands.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const int exit_status = run_command_line(argc, argv);
    if (fflush(stdout) != 0 && exit_status == EXIT_SUCCESS)
        return finish(SURFSIM_ERR_IO, "cannot write to standard output");
    return exit_status;
}
