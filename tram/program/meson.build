engine_sources += files(
  'collapse.c',
  'derived.c',
  'plan.c',
  'program.c',
  'rule.c',
  'slots.c',
  'sorts.c',
  'strictness.c',
  'survey.c',
  'table.c',
)
