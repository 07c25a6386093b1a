engine_sources += files('completion.c', 'elements.c', 'focus.c', 'outline.c', 'references.c', 'terms.c', 'walk.c')
