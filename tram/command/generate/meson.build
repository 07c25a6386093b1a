engine_sources += files('audit.c', 'generate.c', 'save.c')
