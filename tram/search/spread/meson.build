engine_sources += files(
  'explorer.c',
  'level.c',
  'muster.c',
  'post.c',
  'regroup.c',
  'routing.c',
  'shard.c',
  'spread.c',
  'trail.c',
  'transfer.c',
  'welcome.c',
)
