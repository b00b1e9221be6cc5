# Each is targets/NAME.c; fuzz.h says how to add one.
fuzz_targets = [
  # Masks, meshes and passes.
  'dxf',
  'gds',
  'gmsh',
  'npy',
  'obj',
  'pass',
  'ply',
  'png_mask',
  'points',
  'stl',
  'tetgen',
  'vtu',

  # Recipes, tables and maps.
  'ascii_grid',
  'depths',
  'dynearthsol',
  'effusion_rates',
  'etchant',
  'geojson',
  'plane_rates',
  'prj',
  'recipe',
  'sciara',
  'sweep',

  # The command line.
  'arguments',
  'pass_options',

  # Saved states.
  'checkpoint',
  'journal',
  'saved_lava',
  'saved_tectonics',
  'saved_wafer',
]

if libtiff.found()
  fuzz_targets += 'geotiff'
endif

fuzz_sources = files('file.c', 'mutate.c', 'no_fit.c', 'recipe_input.c', 'saved.c', 'shapes.c')
fuzz_list = ''
foreach name : fuzz_targets
  fuzz_sources += files(f'targets/@name@.c')
  fuzz_list += f'X(@name@)'
endforeach
source_root_arg = '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())
fuzz_args = [f'-DFUZZ_TARGETS=@fuzz_list@', source_root_arg]

# For no_fit.c and targets/arguments.c.
fuzz_link_args = []
foreach name : ['surfsim_etchant_create', 'ss_corner_undercut', 'surfsim_context_create', 'progress_start']
  fuzz_link_args += f'-Wl,--wrap=@name@'
endforeach
# In the build that tools/fuzz sets up.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  fuzz_args += '-DWITH_LIBFUZZER'
  fuzz_link_args += '-fsanitize=fuzzer'
endif

host_tests += {
  'fuzz-seeds': executable(
    'fuzz',
    'main.c',
    c_args: fuzz_args,
    link_args: fuzz_link_args,
    link_with: static_library(
      'fuzz-targets',
      fuzz_sources,
      objects: surfsim_tool.extract_objects(command_sources),
      c_args: source_root_arg,
      dependencies: surfsim_io_internal_dep,
    ),
    dependencies: surfsim_io_internal_dep,
  ),
}
