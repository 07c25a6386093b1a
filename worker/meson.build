# link.c stays out of the library, so that tests can put ranks on a link of their own.
worker_library = static_library(
  'worker',
  'errands.c',
  'event.c',
  'files.c',
  'info.c',
  'offers.c',
  'offices.c',
  'openings.c',
  'parcel.c',
  'post.c',
  'statistics.c',
  'tasks.c',
  'transcript.c',
  'wire.c',
  'worker.c',
  dependencies: [engine, master],
)
worker = declare_dependency(link_with: worker_library, dependencies: [engine, master])
link_source = files('link.c')
mpi_link = declare_dependency(sources: link_source, dependencies: dependency('ompi-c', include_type: 'system'))
