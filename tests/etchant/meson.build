executable('write_bath_sites', 'write_bath_sites.c', dependencies: surfsim_internal_dep)

foreach name : ['wave', 'fit', 'presets']
  host_tests += {
    'etchant-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'reference.c'],
      dependencies: test_support,
    ),
  }
endforeach
