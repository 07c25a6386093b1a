master_library = static_library('master', 'dealer.c', 'groups.c', 'master.c', 'matchmaker.c', 'view.c', include_directories: root)
master = declare_dependency(link_with: master_library, include_directories: root)
