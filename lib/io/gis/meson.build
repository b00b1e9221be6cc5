io_sources += files(
  'ascii_grid.c',
  'crs.c',
  'features.c',
  'frame.c',
  'geojson_read.c',
  'geotiff_read.c',
  'geotiff_tags.c',
  'geotiff_write.c',
  'outline.c',
  'prj.c',
  'raster.c',
  'scanner.c',
  'utm.c',
)
# libtiff 4.5 is the first whose complaints can be caught without a global handler.
gis_dependencies = [
  dependency('libtiff-4', version: '>=4.5'),
  dependency('jansson'),
  dependency('zlib'),
]
