/* `match` and `xmatch`, and the problem that they share with `search`: a term, a pattern and a condition. */
#include "tram/command/maude/commands.h"
#include "tram/elaborate/library.h"
#include "tram/machine/service.h"
#include "tram/program/lowering.h"
#include "tram/program/numerals.h"
#include "tram/program/slots.h"
#include "tram/syntax/maude/axiom.h"
#include "tram/syntax/maude/printer.h"
#include "tram/syntax/reader.h"
#include "tram/theory/value.h"

static const char *arrow_of(const Command *command)
{
    EACH (token, command->term.tokens)
        if (command->kind == COMMAND_SEARCH && is_one_of(token.name, "=>1 =>+ =>* =>!"))
            return token.name;
    return command->kind == COMMAND_SEARCH ? NULL : "<=?";
}

bool read_problem(Tram *tram, const Command *command, Problem *problem)
{
    Scope scope;
    const Phrase *phrase = &command->term;
    if (!choose_subject(tram, command, &problem->subject) ||
        !library_scope(tram->library, problem->subject.module, &scope))
        return false;
    problem->arrow = arrow_of(command);
    if (!problem->arrow)
        return report_error(&tram->host, phrase_place(phrase, 0),
                            "a search needs one of '=>1', '=>+', '=>*' and '=>!'");
    const Axiom *sides =
        maude_parse_sides(&scope, phrase, problem->arrow, phrase_count(phrase, "s.t.") ? "s.t." : NULL);
    if (!sides)
        return false;
    bool pattern_is_first = command->kind == COMMAND_MATCHERS;
    const Pattern *pattern = pattern_is_first ? sides->left : sides->right;
    const Variable *unbound = axiom_unbound_variable(&(Axiom){pattern, pattern, .condition = sides->condition});
    if (unbound)
        return report_error(&tram->host, phrase_place(phrase, 0), "'%s' has no value in the condition", unbound->name);

    /* A check goes on after errors, so its modules may be in no state to run. */
    if (tram->library->checking)
        return true;
    machine_enter(tram->machine, scope.module, MODE_REDUCE);
    problem->written = sides;
    problem->term = input_lowered(machine_store(tram->machine), pattern_is_first ? sides->right : sides->left);
    problem->pattern = pattern;
    problem->condition = sides->condition;
    goal_lower(machine_store(tram->machine), &problem->pattern, &problem->condition);
    return true;
}

bool check_problem(Tram *tram, const Command *command)
{
    return read_problem(tram, command, &(Problem){0});
}

void echo_problem(Tram *tram, const Command *command, const Problem *problem)
{
    Text *text = &tram->transcript;
    const Signature *signature = problem->subject.module->signature;
    bool begun = begin_echo(tram, command, problem->subject);
    if (begun) {
        maude_print_pattern(text, signature, problem->written->left);
        text_format(text, " %s ", problem->arrow);
        maude_print_pattern(text, signature, problem->written->right);
        if (problem->written->condition) {
            text_add(text, " such that ");
            maude_print_condition(text, signature, problem->written->condition);
        }
    }
    end_echo(tram, begun);
}

void print_substitution(Tram *tram, const Assignment *assignments, size_t count)
{
    Text *text = &tram->transcript;
    const Signature *signature = machine_store(tram->machine)->signature;
    bool empty = true;
    for (size_t i = 0; i < count; i++) {
        if (names_new_variable(term_literal(assignments[i].variable)->bytes))
            continue;
        maude_print_term(text, signature, assignments[i].variable);
        text_add(text, " --> ");
        maude_print_term(text, signature, assignments[i].value);
        text_add(text, "\n");
        empty = false;
    }
    text_add(text, empty ? "empty substitution\n" : "");
}

typedef struct {
    Continuation next;
    Tram *tram;
    const Pattern *pattern;
    Slots slots;
    bool matches_parts;
    size_t found, wanted;
} Matches;

static bool print_match(Matcher *matcher, const Continuation *self)
{
    Matches *matches = (Matches *)self;
    Text *text = &matches->tram->transcript;
    size_t count = matches->slots.variables.count;
    text_format(text, "\nMatcher %zu\n", ++matches->found);
    if (matches->matches_parts) {
        text_add(text, "Matched portion = ");
        if (matcher->bindings[count] || matcher->bindings[count + 1])
            maude_print_term(text, matcher->store->signature,
                             theory_view(matcher->store, machine_instantiate(machine_of(matcher->store),
                                                                             matches->pattern, matcher->bindings)));
        else
            text_add(text, "(whole)");
        text_add(text, "\n");
    }
    Assignment *assignments = NEW_ARRAY(Assignment, count + 1);
    EACH (variable, matches->slots.variables)
        assignments[variable_index] = (Assignment){store_leaf(variable), matcher->bindings[variable_index]};
    print_substitution(matches->tram, assignments, count);
    return matches->found == matches->wanted;
}

bool run_matchers(Tram *tram, const Command *command)
{
    Problem problem;
    if (!read_problem(tram, command, &problem))
        return false;
    echo_problem(tram, command, &problem);
    Machine *machine = tram->machine;
    Store *store = &machine->store;
    Matches matches = {{print_match}, tram, .wanted = command->bounds[0]};
    matches.pattern = pattern_with_slots(store->signature, problem.pattern, &matches.slots);
    const Pattern *condition =
        problem.condition ? pattern_with_slots(store->signature, problem.condition, &matches.slots) : NULL;
    const Symbol *top = matches.pattern->symbol;
    matches.matches_parts = spells(command->keyword.name, "xmatch") && top && top->theory & THEORY_ASSOC;

    size_t count = matches.slots.variables.count;
    Guard guard = guard_of(compile_condition(machine->plan, condition, count), &matches.next);
    const CompiledPattern *compiled = compile_binding_pattern(store, matches.pattern);
    Matcher matcher = machine_matcher(machine, count + 2);
    matcher.exhaustive = true;
    Term subject = value_import(store, problem.term);
    if (matches.wanted && matches.matches_parts)
        match_anywhere(&matcher, compiled, subject, matcher.bindings + count, &guard.next);
    else if (matches.wanted)
        match(&matcher, compiled, subject, &guard.next);
    store->heap.top = matcher.bindings;
    text_add(&tram->transcript, matches.found ? "" : "No match.\n");
    return true;
}
