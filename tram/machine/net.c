/* Compiles left sides to a discrimination net: a backtracking automaton, as in Augustsson (1985).
 *
 * Each rule is a row of the tests that it still needs. The first rows that all look at one place share a switch on
 * it; if none of them applies, control backs up to the rows after. So the rules are tried in order, and the code is no
 * larger than the patterns.
 *
 *     eq f(0, Y) = a .        switch on the first argument
 *     eq f(s X, 0) = b .          0: return a
 *     eq f(X, Y) = c .            s: switch on the second
 *                                        0: return b
 *                             return c
 *
 * What a switch cannot test, such as an AC pattern, is matched in its turn: see matching/.
 *
 * Most passages end before a net would repay its compilation, so they look their rules up instead: see sieve.h. */
#include "tram/machine/matching/matching.h"
#include "tram/machine/probe.h"
#include "tram/module/pattern.h"
#include "tram/program/sieve.h"

#include <stdlib.h>

/* A part of a left side, and the term that it has yet to be matched with. */
typedef struct {
    const Pattern *pattern;
    Expression *place;
    const Symbol *parent;
    unsigned index;
} Pending;

typedef struct {
    const Rule *rule; /* NULL for the primitive */
    size_t number;    /* of the rule, among the operator's */
    bool swapped;
    VECTOR(Pending) pending;
} Row;

typedef VECTOR(Row) Rows;

typedef struct {
    Compiler *compiler;
    const Operator *callee;
    Expression *const *arguments;
    Expression *combined;
    Register start; /* see emit_start */
} Net;

/* What a switch must find for the test to be met, or TERM_NONE if a switch cannot tell. */
static Term key_of(Pending test)
{
    const Pattern *pattern = test.pattern;
    if (pattern->kind == PATTERN_APPLICATION)
        return symbol_has_theory(pattern->symbol) ? TERM_NONE : TERM_CONSTANT(pattern->symbol->id);
    return pattern->kind == PATTERN_LITERAL && !term_is_node(pattern->literal) ? pattern->literal : TERM_NONE;
}

static Row row_with_room(const Rule *rule, size_t number, bool swapped, size_t room)
{
    return (Row){rule, number, swapped, .pending = {room ? NEW_ARRAY(Pending, room) : NULL, .capacity = room}};
}

static void add_pending(Row *row, const Pattern *pattern, Expression *const *places, bool swapped)
{
    for (unsigned i = 0; i < pattern->count; i++) {
        /* The general matcher may have to reduce such an argument before it can say. */
        if (!symbol_demands(pattern->symbol, i) || !row->rule->general)
            PUSH(row->pending, (Pending){pattern->arguments[i], places[i ^ swapped], pattern->symbol, i ^ swapped});
    }
}

static Term key_at(const Row *row, const Expression *place)
{
    EACH (test, row->pending)
        if (test.place == place)
            return key_of(test);
    return TERM_NONE;
}

Register *emit_operands(Compiler *compiler, Expression *const *arguments, unsigned count)
{
    Register *operands = allocate_bytes((count + 1) * sizeof(Register));
    for (unsigned i = 0; i < count; i++)
        operands[i] = emit_unreduced(compiler, arguments[i]);
    return operands;
}

static Expression **unpack(Compiler *compiler, Register node, unsigned width)
{
    if (!width)
        return NULL;
    Expression **places = NEW_ARRAY(Expression *, width);
    Register first = emit_unpack(compiler, node, width);
    for (unsigned i = 0; i < width; i++)
        places[i] = expression_in(compiler, first + i, false);
    return places;
}

void emit_commitment(Compiler *compiler, const Rule *rule)
{
    emit_rule_mark(compiler, rule, true);
    if (plan_rules_out(compiler->plan, rule))
        emit_perform(compiler, service_symbolic, NULL, NULL, 0);
}

static void emit_plain_rule(const Net *net, const Row *row, Label failure)
{
    Compiler *compiler = net->compiler;
    const Rule *rule = row->rule;
    Environment slots = environment_new(rule->slot_count);
    EACH (test, row->pending) {
        const Pattern *pattern = test.pattern;
        Register subject = emit_unreduced(compiler, test.place);
        if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE && !slots.items[pattern->slot]) {
            slots.items[pattern->slot] = test.place;
            if (!plan_fits(compiler->plan, test.parent, test.index, pattern->sort))
                emit_requirement(compiler, (Instruction){OP_FITS, .sort = pattern->sort, OPERANDS(subject)}, failure);
        } else {
            Register expected = emit_unreduced(compiler, expression_of(compiler, pattern, slots));
            emit_requirement(compiler, (Instruction){OP_EQUAL, OPERANDS(subject, expected)}, failure);
        }
    }
    Expression *condition = rule->condition ? expression_of(compiler, rule->condition, slots) : NULL;
    Expression *right = expression_of(compiler, rule->right, slots);
    if (condition) {
        emit_rule_mark(compiler, rule, false);
        emit_condition(compiler, condition, failure);
    }
    emit_commitment(compiler, rule);
    emit_return(compiler, right);
}

/* Returns the term, with `after` joined to its end unless that is TERM_NONE at run time. `before` may be NULL. */
static void emit_joined(Compiler *compiler, const Symbol *symbol, Expression *before, Expression *term,
                        Expression *after)
{
    Label has_after = new_label(compiler);
    emit_test(compiler, OP_UNLESS, after->held, TERM_NONE, has_after);
    emit_return(compiler, before ? expression_applying(compiler, symbol, (Expression *[]){before, term}) : term);
    place_label(compiler, has_after);
    term = expression_applying(compiler, symbol, (Expression *[]){term, after});
    emit_return(compiler, before ? expression_applying(compiler, symbol, (Expression *[]){before, term}) : term);
}

void emit_extended(Compiler *compiler, const Symbol *symbol, Expression *right, Expression *before, Expression *after)
{
    Label has_before = new_label(compiler);
    if (!(symbol->theory & THEORY_COMM))
        emit_test(compiler, OP_UNLESS, before->held, TERM_NONE, has_before);
    emit_joined(compiler, symbol, NULL, right, after);
    if (place_label(compiler, has_before))
        emit_joined(compiler, symbol, before, right, after);
}

static void emit_general_rule(const Net *net, const Row *row, Label failure)
{
    Expression *swapped[] = {net->arguments[row->swapped], net->arguments[0]};
    Subject subject = {.arguments = row->swapped ? swapped : net->arguments,
                       .combined = net->combined ? net->combined->value : REGISTER_NONE,
                       .start = net->start};
    emit_equation(net->compiler, row->rule, row->number, subject, failure);
}

/* Whether the rule rewrites to a constant whenever its arguments have certain sorts. */
static bool tests_only_sorts(const Plan *plan, const Rule *rule)
{
    return rule && !rule->general && !rule->condition && rule->right->kind != PATTERN_VARIABLE && !rule->right->count &&
           sieve_decides(rule) && !plan->profiled && !plan_rules_out(plan, rule);
}

/* To say that the terms of twenty sorts all differ takes 190 equations such as `eq (K:Key = N:Nonce) = false`, which
 * give a switch nothing to look at. A long run of such rows with one right side is a single test, which a sieve makes.
 * Returns how many rows there are in that run, or 0. */
static size_t sort_table_length(const Plan *plan, const Row *rows, size_t count)
{
    enum { WORTH_A_SIEVE = 16 };
    size_t length = 0;
    while (length < count && tests_only_sorts(plan, rows[length].rule) &&
           pattern_equal(rows[length].rule->right, rows->rule->right))
        length++;
    return length >= WORTH_A_SIEVE ? length : 0;
}

static void emit_sort_table(const Net *net, const Row *rows, size_t count, Label failure)
{
    Compiler *compiler = net->compiler;
    const Symbol *symbol = net->callee->symbol;
    Rules rules = {0};
    for (size_t i = 0; i < count; i++)
        if (!rows[i].swapped)
            PUSH(rules, rows[i].rule);
    Register passes = emit_compute(compiler, service_sift, sieve_new(symbol, rules),
                                   emit_operands(compiler, net->arguments, symbol->arity), symbol->arity);
    emit_test(compiler, OP_UNLESS, passes, TERM_TRUE, failure);
    emit_return(compiler, expression_of(compiler, rows->rule->right, (Environment){0}));
}

static void emit_rows(const Net *net, const Row *rows, size_t count, Label failure);

/* One for each row of a switch. It links the rows that want one key; only the first of them has the rest filled in. */
typedef struct {
    Case entry;
    uint32_t count, last, next;
} Branch;

static void emit_case(const Net *net, const Row *rows, const Branch *branches, uint32_t first, Expression *place,
                      Register subject, Label failure)
{
    Compiler *compiler = net->compiler;
    Term key = branches[first].entry.key;
    const Symbol *symbol = term_is_small(key) ? NULL : compiler->plan->store->signature->symbols[term_symbol(key)];
    Expression **places = unpack(compiler, subject, symbol ? symbol->arity : 0);
    if (symbol && symbol->arity && place->value != REGISTER_NONE) {
        const Operator *callee = consult(compiler, symbol);
        for (unsigned i = 0; i < symbol->arity; i++)
            if (operator_reduces(callee, i))
                places[i]->value = places[i]->held;
        reuse_subject(compiler, symbol, places, subject);
    }

    size_t count = branches[first].count;
    Row *narrowed = NEW_ARRAY(Row, count);
    for (size_t i = 0, next = first; i < count; i++, next = branches[next].next) {
        Row row = rows[next];
        Row rest =
            row_with_room(row.rule, row.number, row.swapped, row.pending.count - 1 + (symbol ? symbol->arity : 0));
        EACH (test, row.pending) {
            if (test.place == place)
                add_pending(&rest, test.pattern, places, false);
            else
                PUSH(rest.pending, test);
        }
        narrowed[i] = rest;
    }
    emit_rows(net, narrowed, count, failure);
}

static int compare_cases(const void *left, const void *right)
{
    return ORDER(((const Case *)left)->key, ((const Case *)right)->key);
}

/* The kind of the reduced term at the place, if the plan knows its constructors. Otherwise SORT_UNIVERSAL. */
static SortId known_kind(const Plan *plan, const Expression *place, Term key)
{
    if (place->value == REGISTER_NONE || term_is_small(key))
        return SORT_UNIVERSAL;
    SortId kind = plan->store->signature->symbols[term_symbol(key)]->kind;
    return plan_knows_constructors(plan, kind) ? kind : SORT_UNIVERSAL;
}

static void emit_switch(const Net *net, const Row *rows, size_t count, Expression *place, Label failure)
{
    Compiler *compiler = net->compiler;
    Register subject = place->value;
    if (subject == REGISTER_NONE)
        subject = emit_value(compiler, (Instruction){OP_FOLLOW, OPERANDS(place->held)});
    Branch *branches = allocate_bytes(count * sizeof(Branch));
    Case *cases = allocate_bytes(count * sizeof(Case));
    uint32_t width = 0;
    Map by_key = map_with_room(count);
    for (uint32_t i = 0; i < count; i++) {
        Term key = key_at(&rows[i], place);
        Branch *first = map_get(&by_key, (void *)key);
        if (first) {
            first->last = branches[first->last].next = i;
            first->count++;
            branches[i] = (Branch){0};
        } else {
            cases[width] = (Case){key, jump_to(compiler, new_label(compiler))};
            branches[i] = (Branch){cases[width++], .count = 1, .last = i};
            map_put(&by_key, (void *)key, &branches[i]);
        }
    }
    qsort(cases, width, sizeof(Case), compare_cases);
    emit(compiler, (Instruction){OP_SWITCH, .flags = place->value == REGISTER_NONE ? NODE_UNREDUCED : 0,
                                 .sort = known_kind(compiler->plan, place, cases->key), OPERANDS(subject),
                                 .cases = cases, .width = width, .jump = jump_to(compiler, failure)});
    for (uint32_t i = 0; i < count; i++) {
        if (branches[i].count) {
            place_label(compiler, branches[i].entry.jump);
            emit_case(net, rows, branches, i, place, subject, failure);
        }
    }
}

/* The place that the most rows, from the first on, can switch on. NULL if the first has none left. */
static Expression *best_place(const Row *rows, size_t count, size_t *length)
{
    Expression *best = NULL;
    *length = 1;
    EACH (test, rows[0].pending) {
        size_t run = 0;
        while (run < count && key_at(&rows[run], test.place))
            run++;
        if (run > (best ? *length : 0)) {
            best = test.place;
            *length = run;
        }
    }
    return best;
}

static void emit_rows(const Net *net, const Row *rows, size_t count, Label failure)
{
    stack_check();
    Compiler *compiler = net->compiler;
    for (size_t length; count; rows += length, count -= length) {
        Expression *place = best_place(rows, count, &length);
        size_t table_length = place ? 0 : sort_table_length(compiler->plan, rows, count);
        if (table_length)
            length = table_length;
        Label next = length < count ? new_label(compiler) : failure;
        if (place)
            emit_switch(net, rows, length, place, next);
        else if (table_length)
            emit_sort_table(net, rows, length, next);
        else if (net->callee->primitive && !rows->rule)
            emit_primitive(compiler, net->callee, net->arguments);
        else if (rows->rule->general)
            emit_general_rule(net, rows, next);
        else
            emit_plain_rule(net, rows, next);
        if (next == failure)
            emit_jump(compiler, failure);
        else if (!place_label(compiler, next))
            return;
    }
}

static void emit_choice(Compiler *compiler, Role role, Expression *const *arguments)
{
    for (int truth = 1; truth >= 0; truth--) {
        Label otherwise = new_label(compiler);
        emit_test(compiler, OP_UNLESS, emit_unreduced(compiler, arguments[0]), term_of_truth(truth), otherwise);
        emit_return(compiler, arguments[branch_taken(role, truth)]);
        place_label(compiler, otherwise);
    }
    emit_perform(compiler, service_undecided, NULL, NULL, 0);
}

void emit_primitive(Compiler *compiler, const Operator *callee, Expression *const *arguments)
{
    if (compiler->plan->watched) {
        emit_watched_primitive(compiler, callee, arguments);
        return;
    }
    Role role = callee->primitive->role;
    if (operator_branches(callee)) {
        emit_choice(compiler, role, arguments);
        return;
    }
    const Symbol *symbol = callee->symbol;
    const Register *operands = emit_operands(compiler, arguments, symbol->arity);
    emit_return_if_any(compiler, emit_perform(compiler, service_for(role), symbol, operands, symbol->arity));
}

/* Tries the rules from `first` up to `end` through a sieve. */
static void emit_lookup(Compiler *compiler, const Operator *callee, Expression *const *arguments, size_t first,
                        size_t end)
{
    if (first == end)
        return;
    const Symbol *symbol = callee->symbol;
    Rules rules = {duplicate(callee->rules.items + first, (end - first) * sizeof(Rule *)), .count = end - first};
    Register found = emit_perform(compiler, service_lookup, sieve_new(symbol, rules),
                                  emit_operands(compiler, arguments, symbol->arity), symbol->arity);
    Label none = new_label(compiler);
    emit_test(compiler, OP_IF, found, TERM_NONE, none);
    emit(compiler, (Instruction){OP_TAIL, OPERANDS(found)});
    place_label(compiler, none);
}

void emit_try(Compiler *compiler, const Operator *callee, Expression *const *arguments, Expression *combined)
{
    if (compiler->plan->watched) {
        emit_watched_try(compiler, callee, arguments, combined);
        return;
    }
    if (plan_takes_fragments(compiler->plan) && operator_suits_a_sieve(callee)) {
        size_t place = callee->primitive ? callee->primitive_place : callee->rules.count;
        emit_lookup(compiler, callee, arguments, 0, place);
        if (callee->primitive)
            emit_primitive(compiler, callee, arguments);
        emit_lookup(compiler, callee, arguments, place, callee->rules.count);
        return;
    }
    size_t room = 1 + callee->rules.count * (1 + symbol_only_commutes(callee->symbol));
    Rows rows = {NEW_ARRAY(Row, room), .capacity = room};
    for (size_t i = 0; i <= callee->rules.count; i++) {
        if (callee->primitive && !combined && i == callee->primitive_place)
            PUSH(rows, (Row){0});
        for (int swapped = 0; i < callee->rules.count && swapped <= symbol_only_commutes(callee->symbol); swapped++) {
            Row row = row_with_room(callee->rules.items[i], i, swapped, callee->symbol->arity);
            if (!combined)
                add_pending(&row, row.rule->left, arguments, swapped);
            PUSH(rows, row);
        }
    }
    Register start = combined ? emit_start(compiler, callee, arguments, combined) : REGISTER_NONE;
    Label failure = new_label(compiler);
    emit_rows(&(Net){compiler, callee, arguments, combined, start}, rows.items, rows.count, failure);
    place_label(compiler, failure);
}
