foreach name : ['files', 'tree']
  host_tests += {
    'io-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'scratch.c'],
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach
