subdir('support')
subdir('term')
subdir('theory')
subdir('rec')
