engine_sources += files('assumptions.c', 'coverage.c', 'observers.c', 'passage.c', 'steps.c')
