foreach name : ['draw', 'warn', 'measure']
  host_tests += {
    'masks-' + name: executable('test_' + name, 'test_' + name + '.c', 'shapes.c', dependencies: test_support),
  }
endforeach
