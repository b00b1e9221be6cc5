oclgrind_tests += {
  'parallel': executable('test_parallel', 'test_parallel.c', dependencies: test_support),
  'sort': executable('test_sort', 'test_sort.c', dependencies: test_support),
}
host_tests += {'threads': executable('test_threads', 'test_threads.c', dependencies: test_support)}
