io_sources += files('cells.c', 'csv.c', 'header.c', 'rates_file.c', 'write.c')
# The reader needs the YAML parser of the recipes.
if import('fs').exists('../recipe/fields.c')
  io_sources += files('read.c')
endif
