engine_sources += files(
  'ac.c',
  'assoc.c',
  'boolean.c',
  'match.c',
  'number.c',
  'primitive.c',
  'sequence.c',
  'shape.c',
  'store.c',
  'string.c',
  'theory.c',
  'value.c',
)
