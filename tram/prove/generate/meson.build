engine_sources += files('instances.c', 'ledger.c', 'obligation.c', 'score.c', 'solve.c')
