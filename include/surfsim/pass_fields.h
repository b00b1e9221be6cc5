/* Passes on a simulator's fields, which stay on the device.
 *
 *     const surfsim_field_binding heights = {"z_um", "height"};
 *     surfsim_pass_run_on(pass, surfsim_wafer_fields(wafer), &heights, 1, NULL); */
#ifndef SURFSIM_PASS_FIELDS_H
#define SURFSIM_PASS_FIELDS_H

#include <surfsim/pass.h>

#ifdef __cplusplus
extern "C" {
#endif

/** This struct never grows. */
typedef struct surfsim_field_binding {
    const char *parameter; /**< an array of the pass */
    const char *field;     /**< NULL: the field of the same name */
} surfsim_field_binding;

/** Binds the fields as they are now, runs the pass and unbinds them. The pass and the simulator
 * share a context. The pass sees each field's shape, origin and spacing.
 *
 * A float or double parameter takes a field of either precision. A parameter of plain numbers sees
 * the components of a field of vectors one after another.
 *
 * An `out` or `inout` parameter needs a writable field. What the pass changes there takes effect
 * when it has succeeded, and wakes the cells that it concerns. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_pass_run_on(surfsim_pass *pass, surfsim_fields *fields,
                                               const surfsim_field_binding *bindings, size_t count,
                                               const surfsim_pass_run_params *params);

/** Fails as that call would for a field that is missing, of another type or not writable, but runs
 * nothing. It serves to find a mistake before a long simulation. */
SURFSIM_API surfsim_status surfsim_pass_check_fields(surfsim_pass *pass, surfsim_fields *fields,
                                                     const surfsim_field_binding *bindings,
                                                     size_t count);

#ifdef __cplusplus
}
#endif
#endif
