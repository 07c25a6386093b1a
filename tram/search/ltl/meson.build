engine_sources += files(
  'automaton.c',
  'check.c',
  'components.c',
  'formula.c',
  'labelling.c',
  'lasso.c',
  'numbering.c',
  'product.c',
  'system.c',
  'verdict.c',
)
subdir('spread')
