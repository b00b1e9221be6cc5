sources += files('parallel.c', 'segments.c', 'sort.c')
programs += files(
  '../../cl/parallel/parallel.cl',
  '../../cl/parallel/segments.cl',
  '../../cl/parallel/sort.cl',
)
