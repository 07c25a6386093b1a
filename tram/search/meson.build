engine_sources += files(
  'predicate.c',
  'search.c',
  'space.c',
  'successors.c',
)
