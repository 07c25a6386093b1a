engine_sources += files(
  'analysis.c',
  'basic.c',
  'constructors.c',
  'induction.c',
  'instance.c',
  'pair.c',
  'report.c',
  'sentence.c',
  'split.c',
  'tactic.c',
  'tree.c',
)
