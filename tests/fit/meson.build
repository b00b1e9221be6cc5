foreach name : ['least_squares', 'depth_table', 'driver']
  host_tests += {
    'fit-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', '../io/scratch.c'],
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach
