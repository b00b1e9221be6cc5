foreach name : ['context', 'device_choice', 'host', 'no_driver']
  host_tests += {name: executable('test_' + name, f'test_@name@.c', dependencies: test_support)}
endforeach
oclgrind_tests += {
  'compute': executable(
    'test_compute',
    ['test_compute.c', embed.process('once.cl')],
    dependencies: test_support,
  ),
}
