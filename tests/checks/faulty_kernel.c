/* Runs the kernel named on the command line, for oclgrind_finds_faults.sh. */
#include "core/compute.h"

static const ss_program faults = {
    "faults", "#define K(name, index) kernel void name(uint count, global uint *out) { "
              "if (count) out[index] = 1; }\n"
              "K(sound, get_global_id(0))\n"
              "K(race, 0)\n"
              "K(overrun, get_global_id(0) + 1)\n"};

int main(int argc, char **argv)
{
    const uint32_t count = 2;
    surfsim_context *ctx;
    ss_buffer out = {0};
    if (argc != 2)
        return 2;
    surfsim_status status = surfsim_context_create(NULL, &ctx);
    if (status == SURFSIM_OK)
        status = ss_buffer_create(ctx, count * sizeof(uint32_t), &out);
    if (status == SURFSIM_OK)
        status = SS_RUN(ctx, &faults, argv[1], count, SS_BUFFER(out));
    ss_buffer_release(ctx, &out);
    surfsim_context_destroy(ctx);
    return status != SURFSIM_OK;
}
