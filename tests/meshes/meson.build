foreach name : ['formats', 'points']
  host_tests += {
    'meshes-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'reading.c', '../io/scratch.c'],
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach
