foreach name : ['ascii_grid', 'geojson', 'map_picture']
  host_tests += {
    'gis-' + name: executable(
      'test_' + name,
      'test_' + name + '.c',
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach

if not libtiff.found()
  subdir_done()
endif
gis_convert = executable('convert', 'convert.c', dependencies: surfsim_io_internal_dep)
test(
  'gis-gdal',
  python,
  args: ['-B', files('test_gdal.py')],
  env: {'CONVERT': gis_convert.full_path()},
  depends: gis_convert,
  suite: 'host',
  timeout: 600,
)
