io_sources += files(
  'fields.c',
  'job.c',
  'recipe.c',
  'tree.c',
  'tree_override.c',
  'tree_parse.c',
  'units.c',
)
