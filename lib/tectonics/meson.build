sources += files(
  'grid.c',
  'snapshot.c',
)
