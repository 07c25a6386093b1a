test('budgets', executable('budget_test', 'budget_test.c', dependencies: fixture), timeout: 120)
test('control groups', executable('control_group_test', 'control_group_test.c', dependencies: fixture))
test('endings', find_program('endings-test'), args: tram, timeout: 120)
