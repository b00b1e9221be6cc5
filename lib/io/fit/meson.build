io_sources += files(
  'evolution.c',
  'fit.c',
  'fitted_recipe.c',
  'least_squares.c',
  'summary.c',
  'unknowns.c',
)
