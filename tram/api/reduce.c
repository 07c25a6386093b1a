/* Reductions that a host asks for, and the operators that it computes for them. */
#include "tram/api/call.h"
#include "tram/command/least_sort.h"
#include "tram/command/meter.h"
#include "tram/command/processes.h"
#include "tram/command/runtime.h"
#include "tram/elaborate/library.h"
#include "tram/module/pattern.h"
#include "tram/program/lowering.h"
#include "tram/search/predicate.h"
#include "tram/syntax/printer.h"
#include "tram/theory/primitive.h"
#include "tram/theory/value.h"

typedef struct {
    Mode mode;
    SortId sort; /* as in a Handle, once there is a result */
} Reduction;

static const void *reduce(const Call *call)
{
    Reduction *reduction = (Reduction *)call->extra;
    Tram *tram = call->tram;
    const Pattern *input = engine_is_free(tram) ? call_pattern(call, 0) : NULL;
    if (!input)
        return NULL;
    search_listen(tram->machine, (SearchListener){0});
    Mode mode = reduction->mode;
    if (runs_processes(call->module, mode, input)) {
        const Pattern *answer = run_processes(tram, call->module, input, NULL);
        meter_check_rewrites(tram);
        return answer;
    }
    /* Maude's rules are applied by an operator, whose second argument is the bound. */
    const Signature *signature = call->module->signature;
    const Symbol *driver = mode == MODE_EXECUTE ? signature_internal(signature, "*rewrite*") : NULL;
    if (driver)
        input = pattern_apply(signature, driver, (const Pattern *[]){input, pattern_of_literal(term_of_small(-1))});
    machine_enter(tram->machine, call->module, driver ? MODE_REDUCE : mode);
    Term result = machine_reduce(tram->machine, input_lowered(machine_store(tram->machine), input));
    meter_check_rewrites(tram);
    const Pattern *value = value_export(machine_store(tram->machine), &tram->library->names, result);
    if (mode == MODE_REDUCE || driver)
        reduction->sort = least_sort(tram->machine, call->module, value);
    return value;
}

static TramTerm *result_of(const TramModule *module, const TramTerm *term, Mode mode)
{
    Reduction reduction = {.mode = mode};
    TramTerm *result = call_for_term(module, (Call){.terms = &term, .count = 1, .extra = &reduction}, reduce);
    if (result)
        result->handle.sort = reduction.sort;
    return result;
}

TramTerm *tram_reduce(const TramModule *module, const TramTerm *term)
{
    return result_of(module, term, MODE_REDUCE);
}

TramTerm *tram_execute(const TramModule *module, const TramTerm *term)
{
    return result_of(module, term, MODE_EXECUTE);
}

uint64_t tram_rewrites(const Tram *tram)
{
    return machine_rewrites(tram->machine);
}

typedef struct {
    Primitive primitive;
    Tram *tram;
    TramFunction *function;
    void *context;
} Callback;

typedef struct {
    Call call;
    const Symbol *symbol;
    SortId sort; /* of the application */
    const Pattern *pattern;
} Answer;

static void check_answer(void *argument)
{
    Answer *answer = argument;
    const Signature *signature = answer->call.module->signature;
    const Pattern *pattern = call_pattern(&answer->call, 0);
    if (pattern && !sort_at_most(signature, pattern->sort, answer->sort))
        pattern = call_fail(&answer->call, "the function for '%s' gave a term of sort %s, where it must be %s",
                            notation_spelling(answer->symbol->notation), signature->sorts.items[pattern->sort].name,
                            signature->sorts.items[answer->sort].name);
    if (!pattern)
        fault_raise(FAULT_REPORTED);
    answer->pattern = pattern;
}

/* No fault may pass through the host's frames or leave a handle held, so each waits until the function has returned. */
static Term call_host(Store *store, const Symbol *symbol, const Term *operands)
{
    const Callback *callback = (const Callback *)symbol->primitive;
    Tram *tram = callback->tram;
    TramModule module = {{tram, (Module *)store->signature->module, .lent = true}};
    TramTerm *held = NEW_ARRAY(TramTerm, symbol->arity), **arguments = NEW_ARRAY(TramTerm *, symbol->arity);
    for (unsigned i = 0; i < symbol->arity; i++) {
        held[i].handle = module.handle;
        held[i].handle.object = (void *)value_export(store, &tram->library->names, operands[i]);
        arguments[i] = &held[i];
    }
    SortId sort = store_sort(store, store_node(store, symbol, operands, NODE_RAW));
    const Signature *signature = store->signature;

    tram->runtime->activity = ACTIVITY_HOST_FUNCTION;
    TramTerm *result = callback->function(callback->context, &module, symbol->arity, arguments);
    tram->runtime->activity = ACTIVITY_CALL;
    store->signature = signature;
    Answer answer = {{tram, module.handle.module, .terms = (const TramTerm *[]){result}}, symbol, .sort = sort};
    Fault fault = tram->runtime->deferred ? tram->runtime->deferred
                  : result                ? fault_catch(check_answer, &answer)
                                          : FAULT_NONE;
    tram_release(result);
    if (fault)
        fault_raise(fault);
    return answer.pattern ? machine_reduce_supplied(tram->machine, answer.pattern) : TERM_NONE;
}

static const void *define(const Call *call)
{
    Library *library = call->tram->library;
    if (!engine_is_free(call->tram))
        return NULL;
    Name module = name_of(&library->names, call->sort), name = call_operator_name(call, call->text);
    if (!name)
        return NULL;
    if (map_get(&library->modules, module))
        return call_fail(call, "%s is loaded already: give its functions first", module);
    const Callback *callback = duplicate(call->extra, sizeof *callback);
    PUSH(library->host_operators, (HostOperator){module, name, &callback->primitive});
    return callback;
}

bool tram_define(Tram *tram, const char *module, const char *name, TramFunction *function, void *context)
{
    Callback callback = {{.name = "", .call_host = call_host}, tram, function, context};
    return call_engine(NULL, (Call){tram, .text = name, .sort = module, .extra = &callback}, define);
}

static const void *fail(const Call *call)
{
    call_fail(call, "%s", call->text);
    fault_raise(FAULT_REPORTED);
}

TramTerm *tram_fail(const TramModule *module, const char *message)
{
    return call_for_term(module, (Call){.text = message}, fail);
}
