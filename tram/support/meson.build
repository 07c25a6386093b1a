engine_sources += files(
  'census.c',
  'clients.c',
  'collector.c',
  'control_group.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'pages.c',
  'spelling.c',
  'stack.c',
  'text.c',
)
