cli_sources += files('children.c', 'hosts.c', 'launcher.c', 'mpirun.c', 'probe.c', 'rank.c')
# The flag by which mpirun lets ranks outlive one another differs between releases.
mpirun_flags = declare_dependency(compile_args: '-DOPEN_MPI_RELEASE=' + dependency('ompi-c').version().split('.')[0])
