io_sources += files(
  'ascii_grid.c',
  'crs.c',
  'features.c',
  'frame.c',
  'geojson_read.c',
  'geotiff_write.c',
  'json_file.c',
  'outline.c',
  'prj.c',
  'raster.c',
  'scanner.c',
  'stream.c',
  'utm.c',
)
# libtiff 4.5 is the first whose complaints can be caught without a global handler.
libtiff = dependency('libtiff-4', version: '>=4.5', required: get_option('tiff'))
if libtiff.found()
  io_sources += files('geotiff_read.c', 'geotiff_tags.c')
else
  io_sources += files('geotiff_absent.c')
endif
gis_dependencies = [libtiff, dependency('jansson'), dependency('zlib')]
