/* Prints lib/wafer/wet/etchant/bath_sites.c: the fit's result for each published bath. */
#include "wafer/wet/etchant/baths.h"

#include <math.h>
#include <stdio.h>

static bool print_bath(surfsim_context *ctx, int bath)
{
    surfsim_plane_rate planes[SS_STANDARD_PLANES];
    ss_bath_planes(bath, planes);
    surfsim_etchant_params params;
    surfsim_etchant_params_init(&params, sizeof params);
    params.planes = planes;
    params.plane_count = SS_STANDARD_PLANES;
    surfsim_etchant *etchant;
    if (surfsim_etchant_create(ctx, &params, &etchant) != SURFSIM_OK)
        return false;
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);

    printf("/* %s", ss_baths[bath].name);
    if (!isnan(ss_baths[bath].concentration_wt_percent))
        printf(", %g wt%%", ss_baths[bath].concentration_wt_percent);
    printf(" */\nstatic const surfsim_site_rate BATH_%d[] = {", bath);
    for (size_t i = 0; i < info.site_count; i++) {
        const surfsim_site_rate *site = &info.sites[i];
        printf("%s{%d, %d, %d, %d, %.7g},", i % 3 ? " " : "\n    ", site->first_surface,
               site->first_bulk, site->second_surface, site->second_bulk, site->rate_um_per_min);
    }
    printf("\n};\n\n");
    surfsim_etchant_destroy(etchant);
    return true;
}

int main(void)
{
    puts("/* Generated, so that a preset needs no fit at run time. To renew it:\n"
         " *     build/tests/etchant/write_bath_sites > lib/wafer/wet/etchant/bath_sites.c */\n"
         "#include \"core/error.h\"\n"
         "#include \"wafer/wet/etchant/baths.h\"\n\n"
         "/* clang-format off */");
    surfsim_context *ctx;
    bool fitted = surfsim_context_create(NULL, &ctx) == SURFSIM_OK;
    for (int bath = 0; fitted && bath < SS_BATHS; bath++)
        fitted = print_bath(ctx, bath);
    surfsim_context_destroy(ctx);
    puts("const ss_site_list ss_bath_sites[SS_BATHS] = {");
    for (int bath = 0; bath < SS_BATHS; bath++)
        printf("    {BATH_%d, SS_COUNT(BATH_%d)},\n", bath, bath);
    puts("};\n/* clang-format on */");
    return fitted && fflush(stdout) == 0 ? 0 : 1;
}
