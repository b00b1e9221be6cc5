sources += files('buffer.c', 'context.c', 'device.c', 'error.c', 'kernel.c')
