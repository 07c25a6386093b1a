engine_sources += files(
  'index.c',
  'packing.c',
  'parts.c',
  'plain.c',
  'predicate.c',
  'query.c',
  'reach.c',
  'records.c',
  'rewriter.c',
  'search.c',
  'solutions.c',
  'space.c',
  'successors.c',
)
subdir('ltl')
subdir('spread')
subdir('checkpoint')
