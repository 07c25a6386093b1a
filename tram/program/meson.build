engine_sources += files(
  'derived.c', 'plan.c',
  'program.c',
  'rule.c',
  'strictness.c',
  'table.c',
)
