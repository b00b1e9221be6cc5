/* The linker puts these in the place of an etchant's fit and of its search for the undercut. Each
 * takes as long as reading thousands of files, and is no part of a reader. */
#include <math.h>
#include <surfsim/etchant.h>

typedef surfsim_status create_fn(surfsim_context *ctx, const surfsim_etchant_params *params,
                                 surfsim_etchant **out);
create_fn create_with_fit __asm__("__real_surfsim_etchant_create");
create_fn create_without_fit __asm__("__wrap_surfsim_etchant_create");
double guess_undercut(const void *table) __asm__("__wrap_ss_corner_undercut");

double guess_undercut(const void *table)
{
    (void)table;
    return 2;
}

surfsim_status create_without_fit(surfsim_context *ctx, const surfsim_etchant_params *params,
                                  surfsim_etchant **out)
{
    static const surfsim_site_rate site = {0, 3, 0, 12, 1};
    if (!params)
        return create_with_fit(ctx, params, out);
    surfsim_etchant_params unfitted = *params;
    unfitted.concentration_wt_percent = unfitted.corner_undercut = NAN;
    if (unfitted.planes && unfitted.site_count == 0) {
        unfitted.sites = &site;
        unfitted.site_count = 1;
    }
    return create_with_fit(ctx, &unfitted, out);
}
