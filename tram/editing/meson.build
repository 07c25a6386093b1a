engine_sources += files('completion.c', 'declaration.c', 'elements.c', 'focus.c', 'outline.c', 'references.c', 'terms.c', 'walk.c')
