/* For `generate inv(S:Sys, P:Pid) induction on S:Sys`, with the constructors `init` and `want`, the goals are
 *
 *     inv(init, p)
 *     inv(s, p) implies inv(want(s, r1), p)
 *
 * In the second, the invariant itself may be used again at `s`. So may any lemma that has one variable of that kind. */
#include "tram/prove/generate/obligation.h"

#include "tram/prove/generate/score.h"
#include "tram/prove/split/membership.h"
#include "tram/prove/terms.h"
#include "tram/prove/values.h"
#include "tram/syntax/printer.h"

#include <ctype.h>

bool is_existential(const Pattern *variable)
{
    return variable->variable->name[0] == '?';
}

/* Two operators may be printed alike, as the `nil` of one sort and that of another are. */
static void add_result_sorts(Text *text, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION)
        return;
    stack_check();
    const Sort *result = term->declaration->result;
    text_format(text, " %s.%s", result->name, result->owner->title);
    for (size_t i = 0; i < term->count; i++)
        add_result_sorts(text, term->arguments[i]);
}

Invariant invariant_of(const Module *module, const Pattern *term)
{
    Invariant invariant = {term, .name = notation_spelling(term->symbol->notation)};
    collect_variables(term, &invariant.variables);
    Substitution numbered = {0};
    EACH (variable, invariant.variables) {
        const Sort *sort = variable->variable->sort;
        Name name = format_string("%s%zu:%s", is_existential(variable) ? "?" : "", variable_index, sort->name);
        substitution_bind(&numbered, variable, pattern_of_variable(module->signature, NEW(Variable, name, sort)));
    }
    Text spelling = {0}, statement = {0};
    print_term(&spelling, module->signature, term_of_pattern(term));
    invariant.spelling = text_string(&spelling);
    print_term(&statement, module->signature, term_of_pattern(substitute(module->signature, term, numbered)));
    add_result_sorts(&statement, term);
    invariant.statement = text_string(&statement);
    return invariant;
}

Obligations obligations_of(const Request *request, Goal goal)
{
    Obligations obligations = {0};
    if (!request->induction) {
        PUSH(obligations, (Obligation){.name = "all cases"});
        return obligations;
    }
    const Sort *sort = request->induction->variable->sort;
    Declarations constructors = marked_constructors(goal, sort);
    if (!constructors.count)
        return obligations;
    Declarations unmarked = unmarked_constructors(goal, sort);
    EACH (constructor, unmarked)
        PUSH(constructors, constructor);
    Sorts subsorts = unconstructed_sorts(goal, sort);
    EACH (subsort, subsorts)
        PUSH(obligations, (Obligation){.subsort = subsort, .name = subsort->name});
    EACH (constructor, constructors)
        PUSH(obligations, (Obligation){constructor, .name = notation_spelling(&constructor->notation)});
    return obligations;
}

/* Constants. Each is asked for before any is made, since a workspace takes no more later. */

typedef struct {
    const Request *request;
    Obligation obligation;
    Library *library;
    Map words; /* those of the module's operators, and the names that were given out */
    VECTOR(Variable) wanted;
    Patterns constants; /* in that order */
    size_t rests;       /* the last so many of them */
    Workspace *space;
} Setting;

typedef VECTOR(size_t) Numbers;

static size_t want_constant(Setting *setting, const char *spelling, const Sort *sort)
{
    Names *names = &setting->library->names;
    char *lower = duplicate(spelling, strlen(spelling) + 1);
    for (char *next = lower; *next; next++)
        *next = *next == '_' ? '-' : (char)(isascii(*next) ? tolower(*next) : *next);
    Name name = name_of(names, isdigit(lower[0]) ? format_string("c%s", lower) : lower);
    while (map_get(&setting->words, name) || module_find_variable(setting->request->module, name) ||
           module_find_let(setting->request->module, name))
        name = name_of(names, format_string("%s'", name));
    map_put(&setting->words, name, name);
    PUSH(setting->wanted, (Variable){name, sort});
    return setting->wanted.count - 1;
}

static void note_words(Setting *setting)
{
    EACH (member, setting->request->module->closure)
        EACH (declaration, member->declarations)
            EACH (part, declaration->notation.parts)
                if (part)
                    map_put(&setting->words, part, part);
}

/* An invariant with some of its variables replaced by constants, which are known by their numbers for now. */
typedef struct {
    const Invariant *invariant;
    size_t number; /* as in a Lemma */
    Patterns variables;
    Numbers constants;
    bool earlier;
} Fixing;

typedef VECTOR(Fixing) Fixings;

static void fix(Fixing *fixing, const Pattern *variable, size_t constant)
{
    PUSH(fixing->variables, variable);
    PUSH(fixing->constants, constant);
}

/* What is known to exist gets a name: Skolem's constant. `state` may be NULL. */
static Fixing fixing_of(Setting *setting, const Invariant *invariant, size_t number, const Pattern *state,
                        size_t before)
{
    Fixing fixing = {invariant, number, .earlier = state};
    if (state)
        fix(&fixing, state, before);
    EACH (variable, invariant->variables)
        if (is_existential(variable))
            fix(&fixing, variable, want_constant(setting, variable->variable->name, variable->variable->sort));
    return fixing;
}

const Pattern *state_variable(const Request *request, const Invariant *lemma)
{
    const Signature *signature = request->module->signature;
    const Pattern *found = NULL;
    EACH (variable, lemma->variables) {
        if (!sorts_related(signature, variable->sort, request->induction->sort))
            continue;
        if (found)
            return NULL;
        found = variable;
    }
    bool takes_any = found && !is_existential(found) && sort_at_most(signature, request->induction->sort, found->sort);
    return takes_any ? found : NULL;
}

/* `states` has the constants for the constructor's arguments of its own sort. */
static Fixings usable_lemmas(Setting *setting, Numbers states, const bool *barred)
{
    const Request *request = setting->request;
    Fixings fixings = {0};
    EACH (state, states)
        PUSH(fixings, fixing_of(setting, &request->claim, LEMMA_HYPOTHESIS, request->induction, state));
    for (size_t i = 0; i < request->lemmas.count; i++) {
        const Invariant *lemma = &request->lemmas.items[i];
        if ((barred && barred[i]) || spells(lemma->statement, request->claim.statement))
            continue;
        const Pattern *variable = states.count ? state_variable(request, lemma) : NULL;
        for (size_t j = 0; j < (variable ? states.count : 1); j++)
            PUSH(fixings, fixing_of(setting, lemma, i, variable, variable ? states.items[j] : 0));
    }
    return fixings;
}

static void want_rests(Setting *setting)
{
    enum { RESTS_PER_SORT = 8 };
    EACH (member, setting->request->module->closure)
        EACH (declaration, member->declarations)
            for (int i = 0; i < RESTS_PER_SORT && joins_bags(declaration); i++)
                want_constant(setting, format_string("rest%zu", ++setting->rests), declaration->result);
}

static void make_constants(Setting *setting, Caution *caution)
{
    size_t count = setting->wanted.count;
    const Pattern **made = NEW_ARRAY(const Pattern *, count + 1);
    setting->space = workspace_new(goal_with_constants(caution->cautious, setting->wanted.items, count, made), caution);
    for (size_t i = 0; i < count; i++)
        PUSH(setting->constants, workspace_share(setting->space, made[i]));
}

/* With `state`, unless that is NULL, for the variable of the induction. */
static const Pattern *fixed_term(const Setting *setting, const Fixing *fixing, const Pattern *state)
{
    Workspace *space = setting->space;
    Map values = {0};
    EACH (variable, fixing->variables)
        map_put(&values, workspace_import(space, variable),
                setting->constants.items[fixing->constants.items[variable_index]]);
    if (state)
        map_put(&values, workspace_import(space, setting->request->induction), state);
    return workspace_replace(space, workspace_import(space, fixing->invariant->term), &values);
}

static Patterns witnesses_of(const Setting *setting, const Fixing *fixing)
{
    Patterns witnesses = {0};
    EACH (variable, fixing->variables)
        if (is_existential(variable))
            PUSH(witnesses, setting->constants.items[fixing->constants.items[variable_index]]);
    return witnesses;
}

/* The problem. */

typedef struct {
    Fixing all, universal; /* of the claim: every variable but the induction's; those of them without a `?` */
    Numbers arguments;     /* of the constructor, or the one of the subsort */
    Numbers states;        /* those of them that have the induction's sort */
} Naming;

static Naming name_claim(Setting *setting)
{
    const Request *request = setting->request;
    const Signature *signature = request->module->signature;
    Naming naming = {.all.invariant = &request->claim, .universal.invariant = &request->claim};
    EACH (variable, request->claim.variables) {
        if (variable == request->induction)
            continue;
        size_t constant = want_constant(setting, variable->variable->name, variable->variable->sort);
        fix(&naming.all, variable, constant);
        if (!is_existential(variable))
            fix(&naming.universal, variable, constant);
    }
    const Declaration *constructor = setting->obligation.constructor;
    if (setting->obligation.subsort)
        PUSH(naming.arguments, want_constant(setting, request->induction->variable->name, setting->obligation.subsort));
    for (unsigned i = 0, others = 0; constructor && i < constructor->arity; i++) {
        const Variable *induction = request->induction->variable;
        bool is_state =
            sort_at_most(signature, signature_sort(signature, constructor->arguments[i]), request->induction->sort);
        const char *name = is_state ? induction->name : format_string("r%u", ++others);
        while (!is_state && map_get(&setting->words, name_of(&setting->library->names, name)))
            name = format_string("r%u", ++others);
        PUSH(naming.arguments, want_constant(setting, name, constructor->arguments[i]));
        if (is_state)
            PUSH(naming.states, LAST(naming.arguments));
    }
    return naming;
}

/* NULL in a proof by cases alone. */
static const Pattern *next_state(const Setting *setting, const Naming *naming)
{
    Patterns arguments = {0};
    EACH (number, naming->arguments)
        PUSH(arguments, setting->constants.items[number]);
    const Declaration *constructor = setting->obligation.constructor;
    if (!constructor)
        return arguments.count ? arguments.items[0] : NULL;
    return workspace_apply(setting->space, signature_symbol(setting->space->signature, constructor), arguments.items);
}

static Problem problem_of(const Setting *setting, const Naming *naming, Fixings lemmas, size_t own_constants)
{
    Workspace *space = setting->space;
    const Pattern *next = next_state(setting, naming);
    Problem problem = {space, fixed_term(setting, &naming->all, next), .step = next ? next->symbol : NULL};
    problem.terms = (Patterns){setting->constants.items, own_constants, .capacity = own_constants};
    if (next)
        PUSH(problem.terms, next);
    for (size_t i = setting->constants.count - setting->rests; i < setting->constants.count; i++)
        PUSH(problem.rests, setting->constants.items[i]);
    /* Two hypotheses may not share the name of what each says exists. */
    bool is_universal = naming->all.variables.count == naming->universal.variables.count;
    EACH (state, naming->states) {
        const Pattern *hypothesis = fixed_term(setting, &naming->all, setting->constants.items[state]);
        if (is_universal || state_index == 0)
            problem.claim = workspace_connect(space, "_ implies _", hypothesis, problem.claim);
    }
    if (!is_universal) {
        const Pattern *denial = workspace_connect(space, "not _", fixed_term(setting, &naming->universal, next), NULL);
        PUSH(problem.lemmas, NEW(Lemma, denial, .number = LEMMA_WITNESS));
    }
    EACH (fixing, lemmas)
        PUSH(problem.lemmas,
             NEW(Lemma, fixed_term(setting, &fixing, NULL), fixing.number, witnesses_of(setting, &fixing)));
    return problem;
}

static Text uses_in(const Analysis *analysis, const Request *request, Fixings lemmas)
{
    Text uses = {0};
    for (size_t i = 0; i < request->lemmas.count; i++)
        text_format(&uses, "%c", USE_NONE);
    EACH (leaf, analysis->leaves)
        EACH (premise, leaf.premises)
            EACH (fixing, lemmas)
                if (premise.lemma && premise.lemma->number == fixing.number && fixing.number != LEMMA_HYPOTHESIS)
                    uses.bytes[fixing.number] = fixing.earlier ? USE_EARLIER : USE_ANYWHERE;
    return uses;
}

Attempt attempt_obligation(const Request *request, Caution *caution, Obligation obligation, const bool *barred)
{
    Setting setting = {request, obligation, .library = caution->plain.library};
    note_words(&setting);
    Naming naming = name_claim(&setting);
    size_t own_constants = setting.wanted.count;
    Fixings lemmas = usable_lemmas(&setting, naming.states, barred);
    want_rests(&setting);
    make_constants(&setting, caution);
    Problem problem = problem_of(&setting, &naming, lemmas, own_constants);

    caution->doubt = NULL;
    Analysis analysis = solve(problem);
    const char *doubt = caution->doubt;
    if (analysis.open && analysis.met_otherwise) {
        problem.trusting = true;
        Analysis trusted = solve(problem);
        if (!trusted.open) {
            analysis = trusted;
            doubt = caution->doubt;
        }
    }
    Verdict if_closed = doubt ? VERDICT_TRUSTED : VERDICT_CLOSED;
    Attempt attempt = {analysis.open ? VERDICT_OPEN : if_closed, analysis.leaves.count, analysis.open,
                       .uses = uses_in(&analysis, request, lemmas)};
    Score score = {&problem, request, format_string("%s, %s", request->claim.name, obligation.name), setting.constants,
                   .own_constants = own_constants};
    write_score(&attempt.score, &score, &analysis);
    write_open_cases(&attempt.report, &score, &analysis);
    if (attempt.verdict == VERDICT_TRUSTED)
        text_format(&attempt.report, "** Taken on trust: %s, where %s.\n", score.heading, doubt);
    return attempt;
}

/* The texts follow it. The ranks of a job run one program, so it can go as it is. */
typedef struct {
    size_t verdict, cases, open;
    size_t lengths[3];
} PackedAttempt;

Text attempt_packed(const Attempt *attempt)
{
    const Text *texts[] = {&attempt->uses, &attempt->score, &attempt->report};
    PackedAttempt head = {attempt->verdict, attempt->cases, attempt->open,
                          .lengths = {texts[0]->length, texts[1]->length, texts[2]->length}};
    Text packed = {0};
    text_append(&packed, &head, sizeof head);
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (texts[i]->length)
            text_append(&packed, texts[i]->bytes, texts[i]->length);
    return packed;
}

Attempt attempt_unpacked(const char *bytes)
{
    PackedAttempt head;
    memcpy(&head, bytes, sizeof head);
    bytes += sizeof head;
    Attempt attempt = {(Verdict)head.verdict, head.cases, .open = head.open};
    Text *texts[] = {&attempt.uses, &attempt.score, &attempt.report};
    for (size_t i = 0; i < LENGTH(texts); bytes += head.lengths[i++])
        text_append(texts[i], bytes, head.lengths[i]);
    return attempt;
}
