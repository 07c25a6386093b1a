engine_sources += files('strategy.c')
