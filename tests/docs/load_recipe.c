/* Checks a recipe and the files that it names, without running it. Usage: load_recipe FILE */
#include <stdio.h>
#include <surfsim/recipe.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.allow_passes = 1;
    surfsim_recipe *recipe;
    const surfsim_status status = surfsim_recipe_load(argv[1], &params, &recipe);
    if (status != SURFSIM_OK)
        fprintf(stderr, "%s\n", surfsim_recipe_message(recipe));
    surfsim_recipe_destroy(recipe);
    return status != SURFSIM_OK;
}
