engine_sources += files(
  'advice.c',
  'cases.c',
  'equivalence.c',
  'extension.c',
  'goal.c',
  'proposition.c',
  'terms.c',
)
subdir('citp')
subdir('audit')
subdir('generate')
subdir('split')
