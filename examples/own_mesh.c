/* Squeezes a mesh of our own between smooth walls, and prints its stress as it yields. */
#include <stdio.h>
#include <surfsim/tectonics.h>

/* A cube of 1 m in five tetrahedra, the middle one of which has been weakened. */
static const double xyz_m[] = {0, 0, 0,  1, 0, 0,  0, 1, 0,  1, 1, 0,
                               0, 0, -1, 1, 0, -1, 0, 1, -1, 1, 1, -1};
static const uint32_t corners[] = {0, 3, 5, 6, 1, 0, 3, 5, 2, 0, 6, 3, 4, 0, 5, 6, 7, 3, 6, 5};
static const double plastic_strain[] = {0.05, 0, 0, 0, 0};

static surfsim_status create(surfsim_context *ctx, surfsim_tectonics **out)
{
    surfsim_tetrahedra mesh;
    surfsim_tetrahedra_init(&mesh, sizeof mesh);
    mesh.xyz_m = xyz_m;
    mesh.node_count = 8;
    mesh.corners = corners;
    mesh.element_count = 5;
    mesh.plastic_strain = plastic_strain;

    surfsim_tectonics_model model;
    surfsim_tectonics_model_init(&model, sizeof model);
    model.rheology = SURFSIM_RHEOLOGY_ELASTO_PLASTIC;
    model.gravity_m_per_s2 = 0;
    model.conducts_heat = 0;
    model.walls[SURFSIM_WALL_X0].velocity_m_per_s[0] = 0;
    model.walls[SURFSIM_WALL_X1].velocity_m_per_s[0] = -1e-6;

    surfsim_tectonics_params params;
    surfsim_tectonics_params_init(&params, sizeof params);
    params.mesh = &mesh;
    params.model = &model;
    return surfsim_tectonics_create(ctx, &params, out);
}

/* Each call gives SURFSIM_OK, which is 0, or leaves a message in the context. */
static bool squeeze(surfsim_tectonics *cube, double time_s)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = time_s;
    surfsim_view stress = {.size = sizeof stress};
    if (surfsim_tectonics_advance_to(cube, &goal) || surfsim_tectonics_map(cube, "stress", &stress))
        return true;
    const double *pa = stress.data;
    printf("After %4.0f s, xx is %6.1f MPa in element 0 and %6.1f MPa in element 1\n", time_s,
           pa[0] / 1e6, pa[stress.components] / 1e6);
    surfsim_tectonics_unmap(cube, &stress);
    return false;
}

int main(void)
{
    surfsim_context *ctx = NULL;
    surfsim_tectonics *cube = NULL;
    bool failed = surfsim_context_create(NULL, &ctx) || create(ctx, &cube);
    for (int time_s = 200; time_s <= 1000 && !failed; time_s += 200)
        failed = squeeze(cube, time_s);
    if (failed)
        fprintf(stderr, "%s\n", ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_tectonics_destroy(cube);
    surfsim_context_destroy(ctx);
    return failed;
}
