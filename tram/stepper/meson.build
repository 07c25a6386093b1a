engine_sources += files(
  'describe.c',
  'miss.c',
  'step.c',
)
