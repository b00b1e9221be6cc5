tool_sources = files('calibrate.c', 'devices.c', 'main.c', 'progress.c', 'run.c')
