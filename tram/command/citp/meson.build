engine_sources += files(
  'citp.c',
  'display.c',
  'lemma.c',
)
