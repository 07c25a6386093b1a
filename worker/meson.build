# What calls MPI stays out of the library, so that the simulator and the tests can do without Open MPI.
worker_library = static_library(
  'worker',
  'event.c',
  'exchange.c',
  'farm.c',
  'files.c',
  'info.c',
  'invitations.c',
  'launcher.c',
  'mailbox.c',
  'matchmakers.c',
  'mpi/stream.c',
  'news.c',
  'offers.c',
  'output.c',
  'packet.c',
  'pool/membership.c',
  'recovery/dealing.c',
  'recovery/replay.c',
  'statistics.c',
  'tasks.c',
  'transcript.c',
  'transport.c',
  'wire.c',
  'worker.c',
  dependencies: [engine, master],
)
worker = declare_dependency(link_with: worker_library, dependencies: [engine, master])
transport_source = files('mpi/guarded.c', 'mpi/plain.c')
mpi_transport = declare_dependency(sources: transport_source, dependencies: dependency('ompi-c', include_type: 'system'))
