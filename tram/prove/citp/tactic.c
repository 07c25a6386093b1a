#include "tram/prove/citp/tactic.h"

#include "tram/prove/citp/induction.h"
#include "tram/prove/citp/instance.h"
#include "tram/prove/citp/split.h"
#include "tram/support/collector.h"
#include "tram/syntax/parser.h"

#include <ctype.h>
#include <strings.h>

static const Tactic built_in[] = {
    {"si", .run = tactic_induction},
    {"ca", .run = tactic_case_analysis},
    {"tc", .run = tactic_constants},
    {"ip", .run = tactic_implication},
    {"ip+", .run = tactic_fold_condition, .as_written = true},
    {"rd", .run = tactic_reduce},
    {"rd-", .run = tactic_reduce, .as_written = true},
    {"nf", .run = tactic_normalize},
    {"ct", .run = tactic_contradiction},
};

const Definition *subgoal_definition(const Subgoal *subgoal, const char *name)
{
    for (const Definition *definition = subgoal->definitions; definition; definition = definition->earlier)
        if (strcasecmp(definition->name, name) == 0)
            return definition;
    for (size_t i = 0; i < LENGTH(built_in); i++) {
        if (strcasecmp(built_in[i].name, name) == 0) {
            Definition *definition = NEW(Definition, .name = built_in[i].name);
            PUSH(definition->tactics, &built_in[i]);
            return definition;
        }
    }
    return NULL;
}

static bool tactics_named(const Subgoal *subgoal, Words names, Tactics *tactics)
{
    EACH (name, names) {
        const Definition *definition = subgoal_definition(subgoal, name.name);
        if (!definition)
            return report_error(
                subgoal->goal.library->host, name.place,
                "goal %s has no tactic '%s': use SI, CA, TC, IP, IP+, RD, RD-, NF or CT, or ':def' it here",
                subgoal_name(subgoal), name.name);
        EACH (tactic, definition->tactics)
            PUSH(*tactics, tactic);
    }
    return true;
}

bool tactics_of_draft(const Proof *proof, const Subgoal *subgoal, const CitpDraft *draft, bool defined,
                      Tactics *tactics)
{
    if (draft->kind == CITP_APPLY)
        return tactics_named(subgoal, draft->words, tactics);
    Tactic *tactic = NEW(Tactic, draft->keyword.name + 1, .as_written = draft->as_written, .defined = defined,
                         .draft = draft, .trust.place = draft->keyword.place);
    PUSH(*tactics, tactic);
    switch (draft->kind) {
    case CITP_SCHEME: return prepare_scheme(subgoal, tactic);
    case CITP_CASES: return prepare_cases(proof, subgoal, tactic);
    case CITP_TRUE_FALSE: return prepare_true_false(subgoal, tactic);
    case CITP_CONSTRUCTORS: return prepare_constructors(subgoal, tactic);
    default: return prepare_instance(proof, subgoal, tactic);
    }
}

bool apply_tactics(Proof *proof, Subgoal *subgoal, const Tactic *const *tactics, size_t count)
{
    stack_check();
    subgoal_split(subgoal, (Subgoals){0});
    size_t done = 0;
    while (done < count && !subgoal->discharged && !subgoal->children.count) {
        const Tactic *tactic = tactics[done++];
        if (!tactic->run(proof, subgoal, tactic))
            return false;
    }
    EACH (child, subgoal->children)
        if (!child->discharged && !apply_tactics(proof, child, tactics + done, count - done))
            return false;
    return true;
}

static Scope scope_of(const Subgoal *subgoal)
{
    Library *library = subgoal->goal.library;
    return (Scope){library->host, &library->names, .module = subgoal->goal.module};
}

const Pattern *subgoal_parse_term(const Subgoal *subgoal, const Phrase *phrase, const Sort *wanted)
{
    Scope scope = scope_of(subgoal);
    return parse_term(&scope, phrase, wanted);
}

bool subgoal_parse_axioms(const Subgoal *subgoal, Clauses clauses, Axioms *axioms)
{
    Scope scope = scope_of(subgoal);
    EACH (clause, clauses) {
        const Axiom *axiom = parse_axiom(&scope, &clause);
        if (!axiom)
            return false;
        PUSH(*axioms, *axiom);
    }
    return true;
}

Substitution subgoal_fix_variables(Subgoal *subgoal, Patterns variables)
{
    Variable *constants = NEW_ARRAY(Variable, variables.count + 1);
    EACH (pattern, variables) {
        const Variable *variable = pattern->variable;
        Text name = {0};
        for (const char *next = variable->name; *next; next++)
            text_format(&name, "%c", *next & 0x80 ? *next : toupper(*next));
        text_format(&name, "@%s", variable->sort->name);
        constants[pattern_index] =
            (Variable){name_of(&subgoal->goal.library->names, text_string(&name)), variable->sort};
    }
    Patterns values = {NEW_ARRAY(const Pattern *, variables.count + 1), variables.count, .capacity = variables.count};
    subgoal->goal = goal_with_constants(subgoal->goal, constants, variables.count, values.items);
    return (Substitution){variables, values};
}

bool needs_connectives(Goal goal, Place place, const Tactic *tactic)
{
    return goal_has_connectives(goal) ||
           report_error(goal.library->host, place, "'%s' needs a module that has BOOL", tactic->name);
}
