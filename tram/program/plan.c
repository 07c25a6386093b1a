#include "tram/program/plan.h"

#include "tram/program/survey.h"

Plan *plan_careful(Program *program, Store *store)
{
    if (!program->careful)
        program->careful =
            NEW(Plan, program, store, .routines = NEW_ARRAY(Routine *, program->module->signature->symbol_count),
                .number = ++program_root(program)->careful_plans);
    return program->careful;
}

Plan *plan_optimised(Program *program, Store *store, const Pattern *input, Forks forks)
{
    const Signature *signature = program->module->signature;
    Plan *plan = NEW(Plan, program, store, .routines = NEW_ARRAY(Routine *, signature->symbol_count), .optimised = true,
                     .speculations = SPECULATE_ALL & ~program->failed_speculations,
                     .operators = NEW_ARRAY(OperatorFacts, signature->symbol_count),
                     .kinds = NEW_ARRAY(KindFacts, signature->sorts.count), .forks = forks);
    /* A module's terms may take turns, so what the last plan reached stays in. */
    if (program->optimised)
        EACH (callee, program->optimised->reached)
            survey_reach(plan, callee->symbol);
    survey_all(plan, input);
    constructors_analyse(plan, forks != FORKS_NONE);
    strictness_analyse(plan);
    return plan;
}

bool plan_covers(Plan *plan, const Pattern *input)
{
    survey_term(plan, input);
    return !plan->changed && !(plan->speculations & plan->program->failed_speculations);
}

bool plan_decides(const Plan *plan, const Pattern *test)
{
    if (test->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    Decides decides = operator_decides(plan_operator(plan, test->symbol));
    for (size_t i = 0; decides == DECIDES_IF_ARGUMENTS_DO && i < test->count; i++)
        if (!plan_decides(plan, test->arguments[i]))
            return false;
    return decides != DECIDES_NOT;
}
