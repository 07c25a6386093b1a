engine_sources += files(
  'index.c',
  'packing.c',
  'parts.c',
  'plain.c',
  'predicate.c',
  'query.c',
  'records.c',
  'search.c',
  'solutions.c',
  'space.c',
  'successors.c',
)
subdir('ltl')
subdir('spread')
subdir('checkpoint')
