worker_tests = files('info_test.c', 'stream_test.c', 'transcript_test.c', 'wire_test.c')
test('worker', executable('worker_test', worker_tests, dependencies: [worker, fixture]))

foreach name : ['protocol', 'recovery', 'spread']
  shuffled_test = executable(
    name + '_test',
    name + '_test.c',
    'shuffled_transport.c',
    link_args: ['-Wl,--wrap=clock_gettime', '-Wl,--wrap=machine_new'],
    dependencies: [worker, criterion],
  )
  test(name, shuffled_test, timeout: 120)
endforeach
hosts_test = find_program('hosts-test')
test('hosts', hosts_test, args: [tram, files('tree.cafe'), '--interpret'], timeout: 120)
test('a dead host', hosts_test, args: ['--lose-host', tram, files('tree.cafe'), '--interpret'], timeout: 120)

mpirun = find_program('mpirun')
anywhere = ['--allow-run-as-root', '--oversubscribe', '--bind-to', 'none']
farm_check = executable('farm_check', 'farm_check.c', dependencies: [worker, mpi_transport])
test('farm alone', farm_check)
test('farm on three ranks', mpirun, args: anywhere + ['-n', '3', farm_check])
group_check = executable('group_check', 'group_check.c', dependencies: [worker, mpi_transport])
test('group on a pool', mpirun, args: anywhere + ['-n', '3', group_check])

# A sanitizer's allocator would copy and keep the gigabytes several times over.
if get_option('b_sanitize') == 'none'
  large_check = executable('large_check', 'large_check.c', dependencies: [worker, mpi_transport])
  test('a term of 2 GiB', mpirun, args: anywhere + ['-n', '2', large_check], timeout: 120, is_parallel: false)
endif
