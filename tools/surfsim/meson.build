tool_sources = files('calibrate.c', 'devices.c', 'fit.c', 'main.c', 'progress.c', 'recipe_command.c', 'run.c')
