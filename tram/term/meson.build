engine_sources += files(
  'heap.c',
  'literal.c',
  'string.c',
)
