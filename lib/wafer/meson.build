sources += files('distance_builder.c')

subdir('wet')
