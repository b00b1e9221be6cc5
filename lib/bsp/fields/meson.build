sources += files('run_on.c')
programs += files('../../../cl/bsp/pass_fields.cl')
