criterion = dependency('criterion', required: false)
if criterion.found()
  subdir('fixture')

  # The tests of each folder are one program.
  subdir('strategy')
  subdir('tram')
else
  warning('Criterion is missing, so the unit tests are left out')
endif
