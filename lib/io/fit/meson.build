io_sources += files('evolution.c')
io_sources += files('fit.c', 'fitted_recipe.c', 'least_squares.c', 'summary.c', 'unknowns.c')
