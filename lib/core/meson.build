sources += files('archive.c', 'buffer.c', 'context.c', 'device.c', 'error.c', 'kernel.c', 'loans.c', 'pages.c')
