sources += files('deviation.c', 'farthest.c', 'gauge.c', 'refine.c', 'samples.c')
programs += files('../../../cl/geometry/compare/compare.cl')
