engine_sources += files(
  'describe.c',
  'miss.c',
  'pick.c',
  'step.c',
)
