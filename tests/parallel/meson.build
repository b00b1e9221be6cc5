oclgrind_tests += {
  'parallel': executable('test_parallel', 'test_parallel.c', dependencies: test_support),
}
