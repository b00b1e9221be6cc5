sources += files('mesh.c')
