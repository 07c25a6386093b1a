engine_sources += files(
  'plan.c',
  'program.c',
  'rule.c',
  'strictness.c',
  'table.c',
)
