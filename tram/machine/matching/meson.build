engine_sources += files(
  'bags.c',
  'equation.c',
  'lists.c',
  'matching.c',
  'newcomer.c',
  'recall.c',
  'seek.c',
  'transition.c',
)
