engine_sources += files(
  'automaton.c',
  'check.c',
  'components.c',
  'formula.c',
  'lasso.c',
  'numbering.c',
  'product.c',
  'system.c',
)
