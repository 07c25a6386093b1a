engine_sources += files(
  'advice.c',
  'cases.c',
  'doubt.c',
  'equivalence.c',
  'extension.c',
  'goal.c',
  'proposition.c',
  'terms.c',
  'values.c',
)
subdir('citp')
subdir('audit')
subdir('generate')
subdir('split')
