/* Lowers processes to plain equations, by lambda lifting (Johnsson, 1985). So the machine needs to know nothing of
 * formals, and a step runs as native code. What follows an action becomes a hidden operator of its free variables:
 *
 *     eq add(K) = in(cell(K, V)) ; out(cell(K, V + 1)) ; add(K + 1) .
 *
 *     eq add(K) = bind#1(in#2(global, K), K) .              two constructors: the action, and what it leaves waiting
 *     eq rest#3(K, V) = out(cell(K, V + 1)) ; rest#4(K) .   the run calls this once a tuple has given V its value
 *     eq rest#4(K) = add(K + 1) .                           `;` leaves this a suspension until its turn
 *
 * A hidden operator reduces the values that it is given, so an accumulator never grows into a chain of suspensions.
 * It leaves alone a process, and a value that only an `eval` needs. */
#include "tram/coordinate/linda/lowered.h"

#include "tram/program/program.h"
#include "tram/syntax/printer.h"

typedef struct {
    const Declaration *declaration, *then, *otherwise;
    Meaning meaning;
} Hidden;

typedef VECTOR(const Axiom *) Axioms;

typedef struct {
    Lowered *program;
    const Signature *signature; /* the original's */
    const ProcessText *origin;
    Slots scope;
    VECTOR(Hidden) hidden;
    Map axioms; /* Symbol to Axioms */
    Map is_reached;
    VECTOR(const Symbol *) reached;
    bool failed;
} Lowering;

static const Pattern *lower(Lowering *lowering, const Pattern *term);

static void reach(Lowering *lowering, const Symbol *symbol)
{
    if (map_get(&lowering->is_reached, symbol))
        return;
    map_put(&lowering->is_reached, symbol, symbol);
    PUSH(lowering->reached, symbol);
}

static const Declaration *declaration_of(const Lowering *lowering, Verb verb)
{
    return LAST(lowering->program->verbs[verb]->overloads).declaration;
}

/* Hidden operators. */

/* It has no symbol until it is imported into the lowered signature. */
static const Pattern *apply(const Declaration *declaration, const Patterns *arguments)
{
    Pattern *application = pattern_new(PATTERN_APPLICATION, declaration->arity);
    application->declaration = declaration;
    /* An operator that would have too many arguments has been reported, and declared with none. */
    for (unsigned i = 0; i < arguments->count && i < declaration->arity; i++)
        application->arguments[i] = arguments->items[i];
    return application;
}

static const Pattern *new_variable(const Lowering *lowering, const Sort *sort)
{
    return pattern_of_variable(lowering->signature, NEW(Variable, "_", sort));
}

/* Its arguments have the sorts of the meaning's parameters. */
static Declaration *declare(Lowering *lowering, const char *stem, const Sort *result, Hidden hidden)
{
    Module *module = lowering->program->linda.module;
    Patterns parameters = hidden.meaning.parameters.variables;
    if (parameters.count > RULE_SLOT_LIMIT && !lowering->failed) {
        lowering->failed = true;
        report_error(lowering->program->audience.host, lowering->origin->place,
                     "a process can carry at most %d values past an action", RULE_SLOT_LIMIT);
    }
    Notation notation = {.name = format_string("%s#%zu", stem, module->declarations.count + 1)};
    PUSH(notation.parts, notation.name);
    Declaration *declaration =
        NEW(Declaration, notation, lowering->failed ? 0 : (unsigned)parameters.count,
            NEW_ARRAY(const Sort *, parameters.count + 1), result, {.precedence = -1}, module, lowering->origin->place);
    EACH (parameter, parameters)
        declaration->arguments[parameter_index] = parameter->variable->sort;
    PUSH(module->declarations, declaration);
    hidden.declaration = declaration;
    PUSH(lowering->hidden, hidden);
    return declaration;
}

/* The variables in scope that either term has. The second may be NULL. */
static Slots captured_by(const Lowering *lowering, const Pattern *one, const Pattern *other)
{
    Slots captured = {0};
    EACH (known, lowering->scope.variables)
        if (pattern_mentions(one, known->variable) || (other && pattern_mentions(other, known->variable)))
            PUSH(captured.variables, known);
    return captured;
}

static Slots joined(Slots first, Slots second)
{
    Slots both = {0};
    EACH (variable, first.variables)
        PUSH(both.variables, variable);
    EACH (variable, second.variables)
        PUSH(both.variables, variable);
    return both;
}

static bool is_needed_outside_eval(const Pattern *term, const Variable *variable)
{
    stack_check();
    size_t count = verb_of(term->symbol) == VERB_EVAL ? term->count - 1 : term->count;
    for (size_t i = 0; i < count; i++)
        if (is_needed_outside_eval(term->arguments[i], variable))
            return true;
    return term->kind == PATTERN_VARIABLE && term->variable == variable;
}

static bool may_be_process(const Lowering *lowering, SortId sort)
{
    const Signature *signature = lowering->signature;
    return sorts_related(signature, sort, lowering->program->tuple_sort) &&
           !sort_at_most(signature, sort, lowering->program->tuple_sort);
}

/* A call of a new operator of these variables, whose one equation gives the process. */
static const Pattern *lift(Lowering *lowering, const Pattern *process, Slots parameters)
{
    Declaration *rest = declare(lowering, "rest", declaration_of(lowering, VERB_STOP)->result,
                                (Hidden){.meaning = {.source = process, .parameters = parameters}});
    bool *needed = NEW_ARRAY(bool, parameters.variables.count + 1);
    EACH (parameter, parameters.variables)
        needed[parameter_index] =
            !may_be_process(lowering, parameter->sort) && is_needed_outside_eval(process, parameter->variable);
    rest->attributes.strategy =
        strategy_default(rest->arity, needed, NEW_ARRAY(Step, STRATEGY_DEFAULT_ROOM(rest->arity)));

    const Pattern *call = apply(rest, &parameters.variables), *right = lower(lowering, process);
    PUSH(lowering->program->linda.module->axioms,
         NEW(Axiom, call, right, .executable = true, .place = lowering->origin->place));
    return call;
}

/* For the second argument of `;`, and that of `eval`. */
static const Pattern *postpone(Lowering *lowering, const Pattern *process)
{
    if (process->kind != PATTERN_APPLICATION || verb_of(process->symbol) == VERB_STOP)
        return lower(lowering, process);
    return lift(lowering, process, captured_by(lowering, process, NULL));
}

/* Actions. */

/* The parts of an action that are reduced before it is taken, and the variables that stand for them in its text. */
typedef struct {
    Patterns values;
    Slots variables;
} Actuals;

static const Pattern *take_out(Lowering *lowering, Actuals *actuals, const Pattern *actual, const Sort *sort)
{
    PUSH(actuals->values, lower(lowering, actual));
    PUSH(actuals->variables.variables, new_variable(lowering, sort));
    return LAST(actuals->variables.variables);
}

/* `sort` is the widest that its place allows. */
static const Pattern *abstract(Lowering *lowering, Actuals *actuals, const Pattern *template, const Sort *sort)
{
    if (!first_formal(&lowering->scope, template))
        return take_out(lowering, actuals, template, sort);
    Pattern *copy = pattern_copy(template);
    for (size_t i = 0; i < template->count; i++) {
        const Declaration *widest = LAST(template->symbol->overloads).declaration;
        copy->arguments[i] = abstract(lowering, actuals, template->arguments[i],
                                      template->symbol->theory & THEORY_ASSOC ? widest->result : widest->arguments[i]);
    }
    return copy;
}

static const Pattern *lower_action(Lowering *lowering, const Pattern *action)
{
    ActionParts parts = action_parts(action);
    const Declaration *global = declaration_of(lowering, VERB_GLOBAL);
    ActionSite *site = NEW(ActionSite, (unsigned)lowering->program->sites.count, verb_of(action->symbol),
                           lowering->origin, .written = action);
    PUSH(lowering->program->sites, site);

    Actuals actuals = {0};
    Pattern *source = pattern_copy(action);
    for (unsigned i = 0; i < parts.space_count; i++)
        source->arguments[i] = take_out(lowering, &actuals, action->arguments[i], global->result);
    if (parts.template && !parts.space_count)
        take_out(lowering, &actuals, pattern_apply_declared(lowering->signature, global, NULL), global->result);
    site->space_count = (unsigned)actuals.values.count;
    if (parts.template) {
        const Sort *tuple = declaration_of(lowering, VERB_HALT)->arguments[0];
        site->pattern = source->arguments[parts.space_count] = abstract(lowering, &actuals, parts.template, tuple);
    }
    for (size_t i = site->space_count; i < actuals.values.count; i++)
        PUSH(site->slots.variables, actuals.variables.variables.items[i]);
    site->actual_count = (unsigned)site->slots.variables.count;

    Meaning meaning = {site->verb, site, .source = source, .parameters = actuals.variables};
    site->constructor = declare(lowering, action->symbol->notation->name, declaration_of(lowering, VERB_OUT)->result,
                                (Hidden){.meaning = meaning});
    return apply(site->constructor, &actuals.values);
}

/* The variables that the action binds, in the order in which a run gives them. */
static Slots bound_by(Lowering *lowering, const Pattern *action)
{
    Slots bound = {0};
    size_t outer = lowering->scope.variables.count;
    action_bind(action, &lowering->scope);
    for (size_t i = outer; i < lowering->scope.variables.count; i++)
        PUSH(bound.variables, lowering->scope.variables.items[i]);
    lowering->scope.variables.count = outer;
    return bound;
}

static const Pattern *lower_binding_form(Lowering *lowering, const Pattern *form)
{
    const Pattern *action = form->arguments[0], *then = form->arguments[1];
    const Pattern *otherwise = form->count == 3 ? form->arguments[2] : NULL;
    Slots captured = captured_by(lowering, then, otherwise), parameters = {0};
    Patterns arguments = {0};
    PUSH(arguments, lower_action(lowering, action));
    EACH (variable, captured.variables)
        PUSH(arguments, variable);

    Hidden hidden = {.otherwise = otherwise ? lift(lowering, otherwise, captured)->declaration : NULL};
    Slots outer = lowering->scope;
    lowering->scope = joined(captured, bound_by(lowering, action));
    hidden.then = lift(lowering, then, joined(lowering->scope, (Slots){0}))->declaration;
    lowering->scope = outer;

    Pattern *source = pattern_copy(form);
    source->arguments[0] = new_variable(lowering, declaration_of(lowering, VERB_OUT)->result);
    PUSH(parameters.variables, source->arguments[0]);
    hidden.meaning = (Meaning){VERB_THEN, .source = source, .parameters = joined(parameters, captured)};
    Declaration *bind = declare(lowering, "bind", declaration_of(lowering, VERB_STOP)->result, hidden);
    /* It is as lazy as `;` is, and a plan knows that by the same mark. */
    bind->attributes.strategy = declaration_of(lowering, VERB_THEN)->attributes.strategy;
    bind->attributes.known_as = declaration_of(lowering, VERB_THEN)->attributes.known_as;
    return apply(bind, &arguments);
}

static const Pattern *lower(Lowering *lowering, const Pattern *term)
{
    if (!term || term->kind != PATTERN_APPLICATION || lowering->failed)
        return term;
    stack_check();
    reach(lowering, term->symbol);
    if (is_binding_form(lowering->signature, term) &&
        (term->count == 3 || bound_by(lowering, term->arguments[0]).variables.count))
        return lower_binding_form(lowering, term);
    Verb verb = verb_of(term->symbol);
    if (verb_may_bind(verb))
        return lower_action(lowering, term);

    lowering->program->spawns |= verb == VERB_EVAL;
    Pattern *copy = pattern_copy(term);
    for (unsigned i = 0; i < term->count; i++) {
        if ((verb == VERB_THEN || verb == VERB_EVAL) && i + 1 == term->count)
            copy->arguments[i] = postpone(lowering, term->arguments[i]);
        else if (!is_foreign_pattern(term, i))
            copy->arguments[i] = lower(lowering, term->arguments[i]);
    }
    return copy;
}

/* Axioms. Only those that the input can reach are lowered, so that no other template spoils a key. */

static void check_left_side(Lowering *lowering, const Pattern *left)
{
    stack_check();
    Verb verb = verb_of(left->symbol);
    lowering->program->matches_sequences |= verb == VERB_THEN;
    lowering->program->keeps_processes |= verb == VERB_THEN || verb == VERB_EVAL;
    if (verb_may_bind(verb) && !lowering->failed) {
        lowering->failed = true;
        report_error(lowering->program->audience.host, process_text_place(lowering->origin, left),
                     "'%s' cannot be matched in a process that runs: take a variable of sort Action",
                     notation_spelling(left->symbol->notation));
    }
    for (size_t i = 0; i < left->count; i++)
        check_left_side(lowering, left->arguments[i]);
}

static void enter(Lowering *lowering, ProcessText origin, bool is_checked)
{
    lowering->origin = duplicate(&origin, sizeof origin);
    lowering->scope = process_text_scope(&origin);
    if (origin.left)
        check_left_side(lowering, origin.left);
    if (is_checked && !lowering->failed)
        lowering->failed = !process_text_check(lowering->program->audience.host, lowering->signature, &origin);
}

static void lower_axiom(Lowering *lowering, const Axiom *axiom)
{
    Axiom *replacement = map_get(&lowering->program->linda.module->replacements, axiom);
    enter(lowering, process_text_of(lowering->signature, axiom), replacement);
    const Pattern *right = lower(lowering, lowering->origin->right);
    const Pattern *condition = lower(lowering, lowering->origin->condition);
    if (!replacement)
        return;
    replacement->right = right;
    replacement->condition = condition;
    replacement->executable = true;
}

static void file_axiom(Lowering *lowering, const Axiom *axiom)
{
    const Symbol *symbol = signature_symbol(lowering->signature, axiom->left->declaration);
    Axioms *axioms = map_get(&lowering->axioms, symbol);
    if (!axioms)
        map_put(&lowering->axioms, symbol, axioms = NEW_ARRAY(Axioms, 1));
    PUSH(*axioms, axiom);
    /* With an identity, it may apply to a term that has another operator on top. */
    if (symbol->identity_source)
        reach(lowering, symbol);
    if (linda_in_axiom(lowering->signature, axiom)) {
        Axiom *replacement = duplicate(axiom, sizeof *axiom);
        replacement->executable = replacement->cached = false;
        map_put(&lowering->program->linda.module->replacements, axiom, replacement);
    }
}

static void lower_axioms(Lowering *lowering)
{
    EACH (module, lowering->program->original->closure)
        EACH (axiom, module->axioms)
            if (!module->standard && axiom->executable && axiom->left->kind == PATTERN_APPLICATION)
                file_axiom(lowering, axiom);
    EACH (symbol, lowering->reached) {
        const Axioms *axioms = map_get(&lowering->axioms, symbol);
        for (size_t i = 0; axioms && i < axioms->count; i++)
            lower_axiom(lowering, axioms->items[i]);
    }
}

/* The program. */

static bool may_hold_suspension(const Lowering *lowering, SortId sort)
{
    SortId action = lowering->program->verbs[VERB_OUT]->kind;
    return sort != SORT_UNIVERSAL && (may_be_process(lowering, sort) || sort_kind(lowering->signature, sort) == action);
}

static bool keeps_processes(const Lowering *lowering, const Symbol *symbol)
{
    if (verb_of(symbol))
        return false;
    bool keeps = false;
    EACH (overload, symbol->overloads) {
        bool stays = overload.declaration->attributes.constructor || symbol->theory || symbol->memo ||
                     !map_get(&lowering->axioms, symbol);
        for (unsigned i = 0; stays && i < symbol->arity; i++)
            keeps |= may_hold_suspension(lowering, overload.arguments[i]);
        keeps |= symbol->memo && may_hold_suspension(lowering, overload.result);
    }
    return keeps;
}

static void find_verbs(Lowered *program, const Signature *signature)
{
    memset(program->verbs, 0, sizeof program->verbs);
    program->meanings = NEW_ARRAY(Meaning, signature->symbol_count);
    for (SymbolId id = 0; id < signature->symbol_count; id++) {
        const Symbol *symbol = signature->symbols[id];
        Verb verb = program->meanings[id].verb = verb_of(symbol);
        if (verb && (!program->verbs[verb] || (verb != VERB_THEN && symbol->arity == 2)))
            program->verbs[verb] = symbol;
    }
    program->tuple_sort = LAST(program->verbs[VERB_HALT]->overloads).arguments[0];
}

/* No equation calls it, so a plan must be told that the run will. */
static const Symbol *supply(Program *rules, const Declaration *rest)
{
    if (!rest)
        return NULL;
    const Signature *signature = rules->module->signature;
    Patterns arguments = {0};
    for (unsigned i = 0; i < rest->arity; i++)
        PUSH(arguments, pattern_of_variable(signature, NEW(Variable, "_", rest->arguments[i])));
    PUSH(rules->supplied, pattern_apply_declared(signature, rest, arguments.items));
    return LAST(rules->supplied)->symbol;
}

static bool is_flat(const ActionSite *site)
{
    const Pattern *template = site->pattern;
    bool flat = template->count && !template->symbol->theory && template->count == site->slots.variables.count;
    for (size_t i = 0; flat && i < template->count; i++)
        flat = template->arguments[i]->kind == PATTERN_VARIABLE;
    return flat;
}

static void finish(const Lowering *lowering, const Signature *signature)
{
    Lowered *program = lowering->program;
    EACH (symbol, lowering->reached)
        program->keeps_processes |= keeps_processes(lowering, symbol);
    find_verbs(program, signature);
    Program *rules = program_of(program->linda.module, MODE_EXECUTE);
    rules->conductor = (Conductor){program, run_conduct, .hides_suspensions = !program->keeps_processes};
    EACH (hidden, lowering->hidden) {
        hidden.meaning.then = supply(rules, hidden.then);
        hidden.meaning.otherwise = supply(rules, hidden.otherwise);
        program->meanings[signature_symbol(signature, hidden.declaration)->id] = hidden.meaning;
    }
    program->linda.input = signature_import(signature, program->linda.input);
    EACH (site, program->sites) {
        if (!site->pattern)
            continue;
        site->pattern = pattern_with_slots(signature, site->pattern, &site->slots);
        site->is_flat = is_flat(site);
    }
    partition_tuples(program);

    /* A change of plan would begin the run again, and its trace too. So it gets at once a plan that is final. */
    if (program->audience.trace) {
        rules->failed_speculations = SPECULATE_ALL;
        rules->work = UINT32_MAX;
    }
}

const Linda *linda_lower(Module *module, const Pattern *input, LindaAudience audience)
{
    Lowered *program =
        NEW(Lowered, .linda.module = module_new(module->name, module->language), .original = module, audience);
    module_import(program->linda.module, module);
    find_verbs(program, module->signature);

    Lowering lowering = {program, .signature = module->signature};
    enter(&lowering, (ProcessText){audience.place, .right = signature_import(module->signature, input)}, true);
    program->linda.input = lower(&lowering, lowering.origin->right);
    lower_axioms(&lowering);
    const Signature *signature = lowering.failed ? NULL : signature_of(program->linda.module, audience.host);
    if (!signature)
        return NULL;
    finish(&lowering, signature);
    return &program->linda;
}
