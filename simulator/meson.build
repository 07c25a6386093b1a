wrapped = [
  'clock_gettime', 'nanosleep', 'machine_new', 'machine_free', 'machine_credit',
  'wire_encode', 'wire_encode_within', 'wire_decode_words', 'statistics_begin',
  'shard_enter', 'tester_accepts', 'level_end_keys', 'shard_serve',
  'transport_open', 'transport_send', 'transport_broadcast', 'transport_poll', 'transport_wait', 'transport_drain',
  'transport_all_same',
]
wrap_arguments = []
foreach name : wrapped
  wrap_arguments += '-Wl,--wrap=' + name
endforeach

# SimGrid loads a copy for each rank, and calls its `main`. Its mpi.h is in a folder of its own.
simgrid = dependency('simgrid')
simulated = shared_module(
  'simulated',
  'costs.c',
  transport_source,
  cli_main,
  cli_sources,
  name_prefix: '',
  c_args: ['-isystem', simgrid.get_variable('includedir') / 'smpi'],
  link_args: wrap_arguments,
  dependencies: [cli_dependencies, simgrid],
)
calibrate = executable('calibrate', 'calibrate.c', dependencies: worker)
alias_target('simulation', simulated, calibrate, tram)
