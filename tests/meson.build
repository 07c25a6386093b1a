criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('fixture')

  # The tests of each folder are one program.
  subdir('strategy')
  subdir('tram')
  subdir('master')
  subdir('worker')
  subdir('limits')
  subdir('messages')
  subdir('reports')
  subdir('prompt')
  subdir('random')
else
  warning('Criterion is missing, so the unit tests are left out')
endif
subdir('bench')
subdir('cases')
subdir('cli')
subdir('docs')
subdir('install')
subdir('packaging')
subdir('fuzz')
