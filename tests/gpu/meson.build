gpu_limits = executable(
  'test_limits',
  'test_limits.c',
  '../faults/models.c',
  '../faults/owned.c',
  dependencies: test_support,
)
kernel_tests += {'gpu-limits': gpu_limits}
