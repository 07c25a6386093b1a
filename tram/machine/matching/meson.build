engine_sources += files(
  'bags.c',
  'equation.c',
  'lists.c',
  'matching.c',
  'newcomer.c',
  'transition.c',
)
