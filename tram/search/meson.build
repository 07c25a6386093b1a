engine_sources += files(
  'index.c',
  'packing.c',
  'parts.c',
  'predicate.c',
  'search.c',
  'space.c',
  'successors.c',
)
subdir('ltl')
