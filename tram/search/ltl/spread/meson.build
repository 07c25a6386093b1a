engine_sources += files(
  'builder.c',
  'checker.c',
  'graph.c',
  'pruning.c',
  'witness.c',
)
