sources += files(
  'archive.c',
  'buffer.c',
  'context.c',
  'device.c',
  'drivers.c',
  'error.c',
  'host_buffers.c',
  'kernel.c',
  'loans.c',
  'pages.c',
  'progress.c',
)
