engine_sources += files('case.c', 'caution.c', 'choice.c', 'leaks.c', 'membership.c', 'obstacle.c', 'workspace.c')
