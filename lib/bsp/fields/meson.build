sources += files('host_buffer.c', 'run_on.c')
programs += files('../../../cl/bsp/pass_fields.cl')
