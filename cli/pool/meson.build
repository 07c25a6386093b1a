cli_sources += files(
  'address.c',
  'command.c',
  'coordinator.c',
  'member.c',
  'pool.c',
  'status.c',
  'submit.c',
  'supervisor.c',
)
