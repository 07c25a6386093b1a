engine_sources += files(
  'collapse.c',
  'derived.c',
  'patch.c',
  'plan.c',
  'program.c',
  'rule.c',
  'sieve.c',
  'slots.c',
  'sorts.c',
  'strictness.c',
  'survey.c',
  'table.c',
)
