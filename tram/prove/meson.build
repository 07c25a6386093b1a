engine_sources += files(
  'cases.c',
  'equivalence.c',
  'goal.c',
  'terms.c',
)
subdir('citp')
