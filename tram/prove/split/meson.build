engine_sources += files('case.c', 'caution.c', 'choice.c', 'obstacle.c', 'workspace.c')
