engine_sources += files(
  'module.c',
  'morphism.c',
  'signature.c',
  'sort_order.c',
)
