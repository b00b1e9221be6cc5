mask_support = static_library(
  'mask-support',
  'dxf_text.c',
  'files.c',
  'shapes.c',
  c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  dependencies: [test_support, surfsim_io_internal_dep],
)

mask_tests = ['draw', 'warn', 'measure', 'etched', 'gds_tools', 'gds_records', 'png']
mask_tests += ['dxf_tools', 'dxf_outlines', 'dxf_tags']

foreach name : mask_tests
  host_tests += {
    'masks-' + name: executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: mask_support,
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach

# Shared with the meshes' tests.
effort_support = static_library('effort-support', 'effort.c', dependencies: test_support)
host_tests += {
  'masks-limits': executable(
    'test_limits',
    'test_limits.c',
    link_with: effort_support,
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}
