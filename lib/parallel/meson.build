sources += files('parallel.c')
programs += files('../../cl/parallel/parallel.cl')
