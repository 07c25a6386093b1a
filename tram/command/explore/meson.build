engine_sources += files(
  'apply.c',
  'inspect.c',
  'match.c',
  'why.c',
)
