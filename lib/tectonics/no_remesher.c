/* Lets the library link until remesh/ defines this function; delete this file then. */
#include "tectonics/solver.h"

surfsim_status ss_remesh_if_needed(surfsim_tectonics *tectonics)
{
    (void)tectonics;
    return SURFSIM_OK;
}
