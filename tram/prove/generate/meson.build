engine_sources += files('instances.c', 'ledger.c', 'obligation.c', 'refine.c', 'score.c', 'solve.c')
