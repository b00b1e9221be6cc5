sources += files('distance_builder.c')

subdir('pattern')

sources += files('surface.c')
programs += files('../../cl/wafer/surface.cl')

subdir('wet')
