#include "tram/program/program.h"

#include "tram/program/collapse.h"
#include "tram/program/derived.h"
#include "tram/program/lowering.h"
#include "tram/program/membership.h"
#include "tram/program/patch.h"

typedef struct {
    const Axiom *axiom;
    bool standard;
    Map *repeated; /* see Program; that of the layer below, or NULL */
    bool lone;     /* it is what another axiom says of a lone element */
    /* Made when first needed, and shared by the passages on its module. By whether the program is behavioural. */
    const Rule *rules[2];
} Statement;

typedef VECTOR(Statement *) Statements;

static void state(Program *program, Statement statement)
{
    const Axiom *axiom = statement.axiom;
    const Symbol *symbol = axiom_symbol(program->module->signature, axiom);
    if (!symbol) {
        Instances instances = axioms_for_variable(program->module->signature, axiom);
        EACH (instance, instances)
            state(program, (Statement){.axiom = instance});
        return;
    }
    if (symbol->internal && axiom->transition)
        program->anywhere = symbol;
    Statements *statements = map_get(&program->axioms, symbol);
    if (!statements)
        map_put(&program->axioms, symbol, statements = NEW_ARRAY(Statements, 1));
    PUSH(*statements, duplicate(&statement, sizeof statement));
    program->behavioural |= axiom->behavioural;
    if (axiom->proved_for)
        program->equivalence = symbol;
    program->redefines_connectives |=
        !statement.standard && (symbol == program->conjunction || symbol == program->exclusive_or);
}

static void state_axioms(Program *program, const Module *module)
{
    Map *repeated = program->base ? program->base->repeated : NULL;
    EACH (axiom, module->axioms) {
        const Axiom *replacement = map_get(&program->module->replacements, axiom);
        axiom = replacement ? replacement : axiom;
        if (!axiom->executable || axiom->membership)
            continue;
        state(program, (Statement){axiom, .standard = module->standard, .repeated = repeated});
        const Axiom *lone = module->standard ? NULL : axiom_for_lone_element(program->module->signature, axiom);
        if (lone)
            state(program, (Statement){lone, .lone = true});
    }
}

/* `stated` has the modules whose turn has come already. */
static void state_module(Program *program, const Module *module, Map *stated)
{
    if (map_get(stated, module))
        return;
    map_put(stated, module, module);
    stack_check();
    EACH (used, module->used)
        state_module(program, used, stated);
    state_axioms(program, module);
}

static void find_connectives(Program *program)
{
    EACH (symbol, program->module->signature->own_symbols) {
        if (symbol->primitive == primitive_named("and"))
            program->conjunction = symbol;
        if (symbol->primitive == primitive_named("xor"))
            program->exclusive_or = symbol;
    }
}

Program *program_of(Module *module, Mode mode)
{
    if (module->programs[mode])
        return module->programs[mode];
    const Signature *signature = module->signature;
    Program *program = NEW(Program, module, mode, .operators = NEW_ARRAY(const Operator *, signature->symbol_count));
    if (signature->base) {
        Program *base = program->base = program_of(module->base, mode);
        program->behavioural = base->behavioural;
        program->equivalence = base->equivalence;
        program->anywhere = base->anywhere;
        program->memberships = base->memberships;
        program->conjunction = base->conjunction;
        program->exclusive_or = base->exclusive_or;
        program->redefines_connectives = base->redefines_connectives;
        state_axioms(program, module);
    } else {
        find_connectives(program);
        program->memberships = memberships_of(module);
        for (size_t i = 0; program->memberships && i < program->memberships->equations.count; i++)
            state(program, (Statement){.axiom = program->memberships->equations.items[i]});
        Map stated = {0};
        state_module(program, module, &stated);
        bool in_order = module->language->rewriting.keeps_order_of_imports;
        for (size_t i = 0, count = module->closure.count; i < count; i++)
            state_module(program, module->closure.items[in_order ? i : count - 1 - i], &stated);
    }
    return module->programs[mode] = program;
}

static const Overload *overload_of_rule(const Rule *rule)
{
    const Overload *overload = rule->left->symbol->overloads.items;
    while (overload->declaration != rule->left->declaration)
        overload++;
    return overload;
}

static bool is_narrower(const Signature *signature, const Symbol *symbol, const Overload *one, const Overload *other)
{
    return one != other && overload_at_most(signature, symbol, one, other) &&
           !overload_at_most(signature, symbol, other, one);
}

/* A rule goes after those that are there, except, in CafeOBJ, for those on a wider declaration. */
static void insert_rule(const Signature *signature, Rules *rules, const Rule *rule)
{
    const Symbol *symbol = rule->left->symbol;
    bool narrower_first = signature->module->language->rewriting.narrower_equations_first;
    size_t place = symbol->overloads.count > 1 && narrower_first ? 0 : rules->count;
    while (place < rules->count &&
           !is_narrower(signature, symbol, overload_of_rule(rule), overload_of_rule(rules->items[place])))
        place++;
    PUSH(*rules, rule);
    if (place == rules->count - 1)
        return;
    memmove(rules->items + place + 1, rules->items + place, (rules->count - 1 - place) * sizeof(Rule *));
    rules->items[place] = rule;
}

static void mark_needed(const Signature *signature, Rules rules, const Overload *overload, bool *needed, bool *any)
{
    EACH (rule, rules) {
        const Symbol *symbol = rule->left->symbol;
        if (!overload_at_most(signature, symbol, overload, overload_of_rule(rule)))
            continue;
        *any = true;
        for (unsigned i = 0; i < symbol->arity; i++) {
            const Pattern *argument = rule->left->arguments[i];
            needed[i] |=
                argument->kind != PATTERN_VARIABLE || !sort_at_most(signature, overload->arguments[i], argument->sort);
        }
    }
}

/* The strategy that reduces those arguments, tries the top, and stops there. */
static Strategy strategy_up_to_top(unsigned arity, const bool *needed, Step *room)
{
    Strategy strategy = strategy_default(arity, needed, room);
    strategy.count = strategy_first_top(strategy) + 1;
    return strategy;
}

static Strategy primitive_strategy(const Operator *callee, Step *room)
{
    static const bool none[ARITY_LIMIT], first[ARITY_LIMIT] = {true}, second[ARITY_LIMIT] = {false, true};
    unsigned arity = callee->symbol->arity;
    switch (callee->primitive->role) {
    case ROLE_IF: return strategy_up_to_top(arity, first, room);
    case ROLE_AND_ALSO:
    case ROLE_OR_ELSE: return strategy_default(arity, first, room);
    case ROLE_MATCH: return strategy_up_to_top(arity, second, room);
    case ROLE_SEARCH: return strategy_up_to_top(arity, none, room);
    default: return strategy_default(arity, NULL, room);
    }
}

/* The declarations of one operator share their strategy. */
static Strategy innermost_strategy(const Operator *callee, Step *room)
{
    static const bool first[ARITY_LIMIT] = {true};
    const Symbol *symbol = callee->symbol;
    if (operator_has_role(callee, ROLE_IF))
        return strategy_default(symbol->arity, first, room);
    EACH (overload, symbol->overloads)
        if (overload.declaration->attributes.strategy.count)
            return overload.declaration->attributes.strategy;
    return callee->primitive ? primitive_strategy(callee, room) : strategy_default(symbol->arity, NULL, room);
}

static Strategy strategy_of(const Signature *signature, const Operator *callee, const Overload *overload)
{
    const Symbol *symbol = callee->symbol;
    Step *room = allocate_bytes(STRATEGY_DEFAULT_ROOM(symbol->arity) * sizeof(Step));
    if (signature->module->language->rewriting.is_innermost)
        return innermost_strategy(callee, room);
    if (callee->primitive && overload->declaration->owner->standard)
        return primitive_strategy(callee, room);
    if (overload->declaration->attributes.strategy.count)
        return overload->declaration->attributes.strategy;

    bool needed[ARITY_LIMIT] = {false}, any = false, eager = symbol->theory & (THEORY_ASSOC | THEORY_COMM);
    mark_needed(signature, callee->rules, overload, needed, &any);
    mark_needed(signature, callee->transitions, overload, needed, &any);
    for (size_t i = 0; i < symbol->overloads.count; i++)
        eager |= is_narrower(signature, symbol, overload, &symbol->overloads.items[i]);
    const RewriteRules *rules = &signature->module->language->rewriting;
    eager |= operator_has_otherwise(callee);
    eager |= rules->identity_is_eager && symbol->identity_source;
    Strategy strategy = strategy_default(symbol->arity, any && !eager ? needed : NULL, room);
    if (!rules->retries_top && strategy_first_top(strategy) + 1 < strategy.count)
        strategy.count--;
    return strategy;
}

/* An axiom that repeats one of an earlier passage differs from it only in its place, and shares all that was compiled.
 */
static const Rule *make_rule(Store *store, const Statement *statement, bool behavioural)
{
    const Axiom *axiom = statement->axiom;
    Map *repeated = axiom->cached ? statement->repeated : NULL;
    const Rule *earlier = repeated ? map_get(&repeated[behavioural], axiom->left) : NULL;
    if (earlier) {
        Rule *rule = duplicate(earlier, sizeof *rule);
        rule->axiom = axiom;
        return rule;
    }
    const Rule *rule = rule_of(store, axiom, statement->standard, behavioural);
    if (repeated)
        map_put(&repeated[behavioural], axiom->left, rule);
    return rule;
}

/* The lowest of the program's layers that has the symbol. */
static Program *home_of(Program *program, const Symbol *symbol)
{
    while (program->base && symbol->id < program->base->module->signature->symbol_count)
        program = program->base;
    return program;
}

static size_t count_statements(const Program *program, const Symbol *symbol)
{
    size_t count = 0;
    for (; program; program = program->base) {
        const Statements *statements = map_get(&program->axioms, symbol);
        count += statements ? statements->count : 0;
    }
    return count;
}

/* Those of a later layer come first. */
static Statements statements_on(const Program *program, const Symbol *symbol)
{
    size_t count = count_statements(program, symbol);
    Statements all = {count ? NEW_ARRAY(Statement *, count) : NULL, .capacity = count};
    for (; program; program = program->base) {
        const Statements *statements = map_get(&program->axioms, symbol);
        for (size_t i = 0; statements && i < statements->count; i++)
            PUSH(all, statements->items[i]);
    }
    return all;
}

/* Returns those of the rules that were added above the symbol's home. */
static Rules find_rules(const Program *program, const Program *home, Store *store, Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    Rules after_primitive = {0}, otherwise = {0}, added = {0};
    bool connective = symbol_has_role(symbol, ROLE_CONNECTIVE);
    bool primitive_is_first = program->module->language->rewriting.is_innermost;
    Statements all = statements_on(program, symbol);
    size_t added_count = all.count - count_statements(home, symbol);
    if (all.count)
        callee->rules = (Rules){NEW_ARRAY(const Rule *, all.count), .capacity = all.count};
    callee->inlined = symbol->primitive;
    for (size_t i = 0; callee->inlined && i < all.count; i++)
        callee->inlined = all.items[i]->standard;
    callee->inlined &= !(connective && program->redefines_connectives);
    callee->primitive = connective && !callee->inlined ? NULL : symbol->primitive;

    EACH (statement, all) {
        if (connective && callee->inlined)
            break;
        if (!axiom_holds_in(statement->axiom, program->module))
            continue;
        const Rule *rule = statement->rules[program->behavioural];
        if (!rule)
            rule = statement->rules[program->behavioural] = make_rule(store, statement, program->behavioural);
        if (rule->idle || (statement->lone && axiom_recurs(store, statement->axiom)))
            continue;
        if (statement_index < added_count && !rule->standard)
            PUSH(added, rule);
        if (statement->axiom->transition)
            PUSH(callee->transitions, rule);
        if (statement->axiom->otherwise)
            insert_rule(store->signature, &otherwise, rule);
        else if (!statement->axiom->transition || program->mode == MODE_EXECUTE)
            insert_rule(store->signature,
                        callee->primitive && (rule->standard || primitive_is_first) ? &after_primitive : &callee->rules,
                        rule);
    }
    callee->primitive_place = callee->rules.count;
    EACH (rule, after_primitive)
        PUSH(callee->rules, rule);
    EACH (rule, otherwise)
        PUSH(callee->rules, rule);
    return added;
}

static Strategy reductions_of(Strategy strategy, size_t end)
{
    Strategy reductions = {allocate_bytes((end + 1) * sizeof(Step)), 0};
    for (size_t i = 0; i < end; i++)
        if (strategy.steps[i].kind == STEP_ARGUMENT && !strategy_reduces(strategy, i, strategy.steps[i].argument))
            reductions.steps[reductions.count++] = strategy.steps[i];
    return reductions;
}

static bool compares(const Operator *callee)
{
    return !callee->primitive || operator_has_role(callee, ROLE_EQUAL) || operator_has_role(callee, ROLE_UNEQUAL);
}

static void find_strategies(const Program *program, const Signature *signature, Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    callee->strategies = NEW_ARRAY(Strategy, symbol->overloads.count);
    for (size_t i = 0; i < symbol->overloads.count; i++) {
        const Overload *overload = &symbol->overloads.items[i];
        callee->strategies[i] = strategy_of(signature, callee, overload);
        callee->varies |= !strategy_equal(callee->strategies[0], callee->strategies[i]);
        for (unsigned j = 0; program->behavioural && j < symbol->arity; j++)
            callee->observes |= signature->sorts.items[overload->arguments[j]].hidden ||
                                (overload->arguments[j] == SORT_UNIVERSAL && compares(callee));
    }
    if (callee->varies || callee->observes) {
        callee->inlined = false;
        return;
    }
    Strategy strategy = callee->strategies[0];
    if (strategy_first_top(strategy) == strategy.count)
        callee->rules = (Rules){0};
    callee->inert = !callee->rules.count && !callee->primitive;
    callee->eager_steps = reductions_of(strategy, callee->inert ? strategy.count : strategy_first_top(strategy));
}

static const Operator *operator_of(Program *program, Store *store, const Symbol *symbol)
{
    Operator *callee = NEW(Operator, .symbol = symbol);
    Program *home = home_of(program, symbol);
    Rules added = find_rules(program, home, store, callee);
    find_strategies(program, store->signature, callee);
    if (home != program)
        patch_operator(callee, program_operator(home, store, symbol), added);
    return callee;
}

static bool shares_with_base(const Program *program, const Symbol *symbol)
{
    const Program *base = program->base;
    return base && symbol->id < base->module->signature->symbol_count && !map_get(&program->axioms, symbol) &&
           symbol != base->equivalence && base->behavioural == program->behavioural &&
           (base->redefines_connectives == program->redefines_connectives || !symbol_has_role(symbol, ROLE_CONNECTIVE));
}

const Operator *program_operator(Program *program, Store *store, const Symbol *symbol)
{
    const Operator **known = &program->operators[symbol->id];
    if (!*known)
        *known = shares_with_base(program, symbol) ? program_operator(program->base, store, symbol)
                                                   : operator_of(program, store, symbol);
    return *known;
}

bool operator_suits_a_sieve(const Operator *callee)
{
    if (symbol_combines(callee->symbol))
        return false;
    for (size_t i = 0; i < callee->symbol->overloads.count; i++)
        for (unsigned argument = 0; argument < callee->symbol->arity; argument++)
            if (strategy_demands(callee->strategies[i], argument))
                return false;
    return true;
}

bool operators_alike(const Operator *one, const Operator *other)
{
    if (one == other)
        return true;
    bool alike = one->inert == other->inert && one->inlined == other->inlined &&
                 strategy_equal(one->eager_steps, other->eager_steps);
    for (unsigned i = 0; alike && i < one->symbol->arity; i++)
        alike = operator_reduces(one, i) == operator_reduces(other, i);
    return alike;
}

static bool always_reduces(const Operator *callee, unsigned argument, bool first)
{
    for (size_t i = 0; i < (callee->varies ? callee->symbol->overloads.count : 1); i++) {
        Strategy strategy = callee->strategies[i];
        if (!strategy_reduces(strategy, first ? strategy_first_top(strategy) : strategy.count, argument))
            return false;
    }
    return true;
}

bool operator_reduces_first(const Operator *callee, unsigned argument)
{
    return always_reduces(callee, argument, true);
}

bool operator_reduces(const Operator *callee, unsigned argument)
{
    return always_reduces(callee, argument, false);
}

Decides operator_decides(const Operator *callee)
{
    if (!callee->inlined)
        return callee->inert && term_is_truth(TERM_CONSTANT(callee->symbol->id)) ? DECIDES_ALWAYS : DECIDES_NOT;
    if (operator_has_role(callee, ROLE_CONNECTIVE) || operator_branches(callee))
        return DECIDES_IF_ARGUMENTS_DO;
    return operator_has_role(callee, ROLE_FUNCTION) || operator_searches(callee) ? DECIDES_NOT : DECIDES_ALWAYS;
}
