engine_sources += files(
  'copies.c', 'module.c',
  'morphism.c',
  'pattern.c',
  'signature.c',
  'sort_order.c',
  'structured_name.c',
)
