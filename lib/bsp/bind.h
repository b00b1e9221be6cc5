/* Binding memory that is on the device already. */
#ifndef SS_BSP_BIND_H
#define SS_BSP_BIND_H

#include "core/compute.h"

#include <surfsim/pass.h>

/* Binds `buffer` to an array parameter with no copy. `layout` gives its type, components, shape,
 * origin and spacing; its `data` is not used. The buffer stays its owner's, who keeps it alive
 * until the parameter is bound again or unbound. An `out` or `inout` parameter refuses one that is
 * not `writable`. */
surfsim_status ss_pass_bind_buffer(surfsim_pass *pass, const char *name, const ss_buffer *buffer,
                                   const surfsim_view *layout, bool writable);
/* Forgets what is bound to an array parameter. Ignores any other name. */
void ss_pass_unbind(surfsim_pass *pass, const char *name);
surfsim_context *ss_pass_context(const surfsim_pass *pass);

#endif
