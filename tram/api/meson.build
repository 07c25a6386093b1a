engine_sources += files(
  'build.c',
  'call.c',
  'dialogue.c',
  'equality.c',
  'file.c',
  'inspect.c',
  'module.c',
  'reduce.c',
  'solutions.c',
)
