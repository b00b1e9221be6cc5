io_sources += files(
  'fields.c',
  'job.c',
  'recipe.c',
  'tree.c',
  'tree_foreign.c',
  'tree_override.c',
  'tree_parse.c',
  'tree_print.c',
  'units.c',
)
