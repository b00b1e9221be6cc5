etching = declare_dependency(
  link_with: static_library('test-etching', 'etching.c', 'reference.c', dependencies: test_support),
  dependencies: test_support,
)

foreach name : ['automaton', 'flows', 'known_shapes', 'plane_rates', 'random_flows', 'saved_etch']
  accuracy_tests += {
    'wafer-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: etching),
  }
endforeach
kernel_tests += {'wafer-state': executable('test_state', 'test_state.c', dependencies: etching)}
foreach name : ['distance', 'small_etch']
  oclgrind_tests += {
    'wafer-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: etching),
  }
endforeach
host_tests += {
  'wafer-slice_picture': executable(
    'test_slice_picture',
    'test_slice_picture.c',
    dependencies: [etching, surfsim_io_internal_dep],
  ),
}
