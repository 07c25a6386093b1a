test('budgets', executable('budget_test', 'budget_test.c', dependencies: fixture), timeout: 120)
test('endings', find_program('endings-test'), args: tram, timeout: 120)
