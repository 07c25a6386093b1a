/* The search predicates: a breadth-first walk over the states that the transitions reach. Also a lone `:=`.
 *
 * Their arguments arrive as terms in which variables are literals, and are made patterns here. */
#include "tram/machine/compiler.h"
#include "tram/module/pattern.h"
#include "tram/theory/sequence.h"

typedef struct {
    const Cell *cell; /* its key is the term */
    size_t parent, depth;
    const Axiom *transition;
} State;

/* The variables of some patterns, by slot. */
typedef VECTOR(Term) Variables;

struct Search {
    Machine *machine;
    const Signature *signature;
    size_t number;
    char arrow; /* `*`, `+` or `!` */
    size_t wanted, depth_limit, found;
    Variables variables, state_variables;
    size_t target_variable_count;
    const Pattern *target, *such_that, *remark, *premise, *state_equality;
    const Shape *shape;
    Map attempts; /* Rule to Attempt */

    VECTOR(State) states;
    TermTable visited;
    size_t current;
    bool has_successor;
};

static const Pattern *pattern_of(Store *store, Term term, Variables *variables)
{
    stack_check();
    term = term_follow(term);
    SymbolId id = term_symbol(term);
    if (id == SYMBOL_VARIABLE) {
        size_t slot = 0;
        while (slot < variables->count && !term_equal(store, variables->items[slot], term))
            slot++;
        if (slot == variables->count && slot < RULE_SLOT_LIMIT)
            PUSH(*variables, term);
        if (slot < variables->count) {
            Pattern *variable = pattern_new(PATTERN_VARIABLE, 0);
            variable->slot = (uint8_t)slot;
            variable->sort = store_sort(store, term);
            return variable;
        }
    }
    if (symbol_is_literal(id))
        return pattern_of_literal(term);
    const Symbol *symbol = store_symbol(store, term);
    Pattern *application = pattern_new(PATTERN_APPLICATION, symbol->arity);
    application->symbol = symbol;
    bool flattened = term_is_sequence(symbol, term);
    for (unsigned i = 0; i < symbol->arity; i++) {
        Term argument = !flattened ? term_node(term)->arguments[i]
                                   : sequence_slice(store, symbol, term, i, i ? sequence_length(symbol, term) : 1);
        application->arguments[i] = pattern_of(store, argument, variables);
    }
    return application;
}

Term service_matches(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)instruction;
    Variables variables = {0};
    const Shape *shape = shape_of(&machine->store, pattern_of(&machine->store, operands[0], &variables), NULL, false);
    Matcher matcher = machine_matcher(machine, (unsigned)variables.count);
    return term_of_truth(match_once(&matcher, shape, operands[1]));
}

/* An attempt that is begun again must not repeat what it has already shown. */
static bool is_news(Machine *machine)
{
    if (++machine->reports <= machine->reports_made)
        return false;
    machine->reports_made = machine->reports;
    return machine->observer.found;
}

static Term term_of_state(const Search *search, size_t state)
{
    return search->states.items[state].cell->arguments[CELL_KEY];
}

typedef struct {
    Next next;
    Search *search;
    size_t state;
    const Term *premise; /* the condition of the transition that led here, if the search asks for it */
} Goal;

static void report(const Goal *goal, const Term *slots)
{
    Search *search = goal->search;
    Machine *machine = search->machine;
    Solution solution = {search->number, .state = goal->state, .assignment_count = search->target_variable_count};
    if (search->remark)
        solution.remark = machine_evaluate(machine, search->remark, slots);
    if (!is_news(machine))
        return;
    Assignment *assignments = NEW_ARRAY(Assignment, solution.assignment_count + 1);
    for (size_t i = 0; i < solution.assignment_count; i++)
        assignments[i] = (Assignment){search->variables.items[i], slots[i]};
    solution.assignments = assignments;
    solution.term = term_of_state(search, goal->state);
    solution.target = machine_instantiate(machine, search->target, search->variables.items);
    machine->observer.found(machine->observer.context, &solution);
}

static bool resume_goal(Matcher *matcher, const Next *self)
{
    const Goal *goal = (const Goal *)self;
    Search *search = goal->search;
    Machine *machine = search->machine;
    Term *slots = matcher->bindings;
    for (size_t i = search->target_variable_count; i < search->variables.count; i++)
        slots[i] = search->variables.items[i];
    if (search->premise && search->premise->kind == PATTERN_VARIABLE)
        slots[search->premise->slot] = *goal->premise;
    if (search->such_that && machine_evaluate(machine, search->such_that, slots) != TERM_TRUE)
        return false;
    report(goal, slots);
    /* A search that asks for the conditions wants to see every case. */
    return ++search->found == search->wanted || !search->premise;
}

/* Returns whether the search is over. */
static bool test_goal(Search *search, size_t state, const Term *premise)
{
    Matcher matcher = machine_matcher(search->machine, (unsigned)search->variables.count);
    matcher.exhaustive = true;
    match(&matcher, search->shape, term_of_state(search, state), &(Goal){{resume_goal}, search, state, premise}.next);
    search->machine->store.heap.top = matcher.bindings;
    return search->found >= search->wanted;
}

static size_t find_equivalent(Search *search, const Term *term)
{
    Machine *machine = search->machine;
    size_t state = 0;
    for (; state < search->states.count; state++) {
        Term *slots = heap_root(&machine->store.heap, term_of_state(search, state));
        heap_root(&machine->store.heap, *term);
        Term same = machine_evaluate(machine, search->state_equality, slots);
        machine->store.heap.top = slots;
        if (same == TERM_TRUE)
            break;
    }
    return state;
}

/* The number of the state, which is entered if it is new. */
static size_t enter_state(Search *search, Term unreduced, const Axiom *transition)
{
    Store *store = &search->machine->store;
    const Term *term = heap_root(&store->heap, machine_value(search->machine, unreduced));
    uint64_t hash = term_hash(store, *term);
    const Cell *cell = table_find(&search->visited, store, *term, hash);
    size_t state = cell                     ? (size_t)term_small(cell->arguments[CELL_VALUE])
                   : search->state_equality ? find_equivalent(search, term)
                                            : search->states.count;
    Machine *machine = search->machine;
    if (machine->observer.moved && is_news(machine))
        machine->observer.moved(
            machine->observer.context,
            &(SearchMove){search->number, search->current, {state, *term, transition}, state == search->states.count});
    if (state == search->states.count) {
        cell = table_add(&search->visited, store, *term, hash, term_of_small((int64_t)state));
        size_t depth = transition ? search->states.items[search->current].depth + 1 : 0;
        PUSH(search->states, (State){cell, search->current, depth, transition});
    }
    store->heap.top--;
    return state;
}

/* Where a subterm stands in the state. */
typedef struct Position {
    const Term *parent;
    size_t index;
    const struct Position *outer;
} Position;

static Term replace(Store *store, const Position *position, Term term)
{
    Term parent = *position->parent;
    const Symbol *symbol = store_symbol(store, parent);
    if (!term_is_sequence(symbol, parent)) {
        Term *arguments = memcpy(store->heap.top, term_node(parent)->arguments, symbol->arity * sizeof(Term));
        arguments[position->index] = term;
        return store_node(store, symbol, arguments, NODE_UNREDUCED);
    }
    if (symbol->theory & THEORY_COMM)
        return suspend_pair(store, symbol, term, sequence_remove(store, symbol, parent, position->index));
    Term after = sequence_slice(store, symbol, parent, position->index + 1, sequence_length(symbol, parent));
    return suspend_pair(store, symbol, sequence_slice(store, symbol, parent, 0, position->index),
                        suspend_pair(store, symbol, term, after));
}

typedef struct {
    Next next;
    Search *search;
    const Rule *rule;
    const Position *position;
} Move;

static bool resume_move(Matcher *matcher, const Next *self)
{
    const Move *move = (const Move *)self;
    const Rule *rule = move->rule;
    Search *search = move->search;
    Machine *machine = search->machine;
    Store *store = &machine->store;
    const Term *slots = matcher->bindings, *rest = slots + rule->slot_count;
    Term *premise = heap_root(&store->heap, search->premise && rule->condition
                                                ? machine_instantiate(machine, rule->condition, slots)
                                                : TERM_TRUE);
    Term successor = suspend_pair(store, rule->left->symbol, machine_instantiate(machine, rule->right, slots), rest[1]);
    successor = suspend_pair(store, rule->left->symbol, rest[0], successor);
    for (const Position *position = move->position; position; position = position->outer)
        successor = replace(store, position, successor);

    const Term *kept = heap_root(&store->heap, successor);
    machine->fuel--;
    machine_poll(machine);
    search->has_successor = true;
    size_t known = search->states.count, state = enter_state(search, *kept, rule->axiom);
    /* As in CafeOBJ, the first state is no solution of `=>+`, even if a cycle comes back to it. */
    bool over = search->arrow != '!' && (state == known || search->premise) && test_goal(search, state, premise);
    store->heap.top = premise;
    return over;
}

static bool try_transition(Search *search, const Rule *rule, const Term *subject, const Position *position)
{
    Machine *machine = search->machine;
    const Attempt *attempt = map_get(&search->attempts, rule);
    if (!attempt)
        map_put(&search->attempts, rule, attempt = attempt_of(machine->plan, rule, NULL));
    Matcher matcher = machine_matcher(machine, rule->slot_count + 2);
    matcher.exhaustive = true;
    Move move = {{resume_move}, search, rule, position};
    Guard guard = guard_of(attempt, &move.next);
    bool unconditional = search->premise && rule->conjuncts.count == 1 && !rule->conjuncts.items[0].pattern;
    Term *rest = matcher.bindings + rule->slot_count;
    bool over = match_anywhere(&matcher, rule->shape, *subject, rest, unconditional ? &move.next : &guard.next);
    machine->store.heap.top = matcher.bindings;
    return over;
}

/* Takes every transition at or below the term. Returns whether the search is over. */
static bool explore(Search *search, Term term, const Position *position)
{
    term = term_follow(term);
    if (symbol_is_literal(term_symbol(term)))
        return false;
    stack_check();
    Store *store = &search->machine->store;
    const Symbol *symbol = store_symbol(store, term);
    Term *subject = heap_root(&store->heap, term);
    bool over = false, sequence = term_is_sequence(symbol, term);
    EACH (rule, plan_operator(search->machine->plan, symbol)->transitions)
        over = over || try_transition(search, rule, subject, position);
    size_t count = sequence ? sequence_length(symbol, *subject) : symbol->arity;
    for (size_t i = 0; !over && i < count && term_symbol(*subject) == symbol->id; i++)
        over = explore(search, sequence ? sequence_at(symbol, *subject, i) : term_node(*subject)->arguments[i],
                       &(Position){subject, i, position});
    store->heap.top = subject;
    return over;
}

static SearchEnd run(Search *search, Term start)
{
    enter_state(search, start, NULL);
    if (search->arrow == '*' && test_goal(search, 0, NULL))
        return SEARCH_FOUND_ENOUGH;
    for (; search->current < search->states.count; search->current++) {
        if (search->states.items[search->current].depth >= search->depth_limit)
            return SEARCH_REACHED_DEPTH;
        search->has_successor = false;
        if (explore(search, term_of_state(search, search->current), NULL) ||
            (search->arrow == '!' && !search->has_successor && test_goal(search, search->current, NULL)))
            return SEARCH_FOUND_ENOUGH;
    }
    return SEARCH_EXHAUSTED;
}

static size_t bound_of(Machine *machine, Term term)
{
    term = machine_value(machine, term);
    return term_is_small(term) && term_small(term) >= 0 ? (size_t)term_small(term) : SIZE_MAX;
}

static void read_arrow(Search *search, Name arrow, Term target)
{
    char last = arrow[strlen(arrow) - 1];
    search->arrow = (char)(last == '>' ? '*' : last == '1' ? '+' : last);
    if (search->arrow != last)
        search->wanted = 1;
    search->target = pattern_of(&search->machine->store, target, &search->variables);
    search->target_variable_count = search->variables.count;
    search->shape = shape_of(&search->machine->store, search->target, NULL, false);
}

/* The word before each argument says what it is for. */
static void read_argument(Search *search, Name word, Term argument)
{
    Store *store = &search->machine->store;
    if (spells(word, "("))
        search->wanted = bound_of(search->machine, argument);
    else if (spells(word, ","))
        search->depth_limit = bound_of(search->machine, argument);
    else if (spells(word, "suchThat"))
        search->such_that = pattern_of(store, argument, &search->variables);
    else if (spells(word, "if"))
        search->premise = pattern_of(store, argument, &search->variables);
    else if (spells(word, "{"))
        search->remark = pattern_of(store, argument, &search->variables);
    else if (spells(word, "withStateEq"))
        search->state_equality = pattern_of(store, argument, &search->state_variables);
    else
        read_arrow(search, word, argument);
}

Term service_search(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Notation *notation = ((const Symbol *)instruction->data)->notation;
    Search *search =
        NEW(Search, machine, machine->store.signature, machine->reports, .wanted = SIZE_MAX, .depth_limit = SIZE_MAX);
    for (size_t part = 1, argument = 1; part < notation->parts.count; part++)
        if (!notation->parts.items[part])
            read_argument(search, notation->parts.items[part - 1], operands[argument++]);
    if (search->state_variables.count > 2)
        return TERM_NONE;

    SearchEnd end = run(search, operands[0]);
    machine->search = search;
    if (is_news(machine))
        machine->observer.ended(machine->observer.context, end,
                                end == SEARCH_REACHED_DEPTH ? search->depth_limit : search->wanted);
    return term_of_truth(search->found);
}

void machine_observe(Machine *machine, SearchObserver observer)
{
    machine->observer = observer;
}

Path machine_path(Machine *machine, size_t state)
{
    const Search *search = machine->search;
    if (!search || state >= search->states.count)
        return (Path){0};
    size_t count = search->states.items[state].depth + 1;
    Path path = {search->signature, {NEW_ARRAY(PathStep, count), count, count}};
    for (; count-- > 0; state = search->states.items[state].parent)
        path.steps.items[count] =
            (PathStep){state, term_of_state(search, state), search->states.items[state].transition};
    return path;
}
