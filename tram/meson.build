subdir('support')
subdir('term')
subdir('module')
subdir('theory')
