engine_sources += files(
  'collector.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'spelling.c',
  'text.c',
)
