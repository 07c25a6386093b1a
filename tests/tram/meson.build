subdir('support')
subdir('term')
subdir('theory')
