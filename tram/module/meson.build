engine_sources += files(
  'module.c',
  'morphism.c',
  'pattern.c',
  'signature.c',
  'sort_order.c',
)
