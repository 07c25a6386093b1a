engine_sources += files(
  'archive.c',
  'checkpoint.c',
  'log.c',
  'manifest.c',
)
