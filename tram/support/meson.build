engine_sources += files(
  'census.c',
  'collector.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'pages.c',
  'spelling.c',
  'text.c',
)
