/* Each passage stands for the conjunction of its ground assumptions, and the question is whether those cover all cases.
 * It is answered as a SAT solver would (Davis, Logemann and Loveland, 1962). A case is split on an assumption of some
 * passage that it does not rule out, until one passage has all of its own true. If every passage is ruled out first,
 * the case is missing. Assumptions are reduced, so it does not matter in which order or direction they were written.
 *
 * Three kinds of split need more than that, and are judged when a case seems to be missing:
 *
 *     pc(s,p) = idle,  = wait,  = crit       a case for each constructor of a tight sort
 *     n = 0,  n = s(m)                       the same, where `m` only names what is there
 *     nw(s) = (m , rest),  not m \in nw(s)   membership, spelt with a constant for the rest */
#include "tram/prove/audit/coverage.h"

#include "tram/prove/audit/observers.h"
#include "tram/prove/split/choice.h"
#include "tram/prove/terms.h"
#include "tram/prove/values.h"
#include "tram/syntax/printer.h"

#include <assert.h>

enum { MISSING_SHOWN = 8, EFFORT_PER_PASSAGE = 20 * 1000 };

typedef struct {
    Place place;
    const Pattern *conclusion;
    Assumptions equations; /* the ground ones that make it a case */
} Member;

struct Group {
    Module *opened;
    const char *title;
    VECTOR(Member) members;
};

/* Groups. */

static bool is_local(const Module *opened, const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION && !module_includes(opened, term->declaration->owner);
}

/* Whether all that the passage itself declares in it are constants, of the module's own sorts. */
static bool is_portable(const Module *opened, const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (!is_portable(opened, term->arguments[i]))
            return false;
    if (is_local(opened, term))
        return !term->count && module_includes(opened, term->declaration->result->owner);
    return term->kind != PATTERN_VARIABLE;
}

/* As in `eq s' = want(s,p)`, which says what is to be proved, and is no case. */
static bool names_next_state(const Module *opened, const Axiom *equation)
{
    const Pattern *left = equation->left;
    return left->kind == PATTERN_APPLICATION && !left->count &&
           (left->declaration->result->hidden || strchr(left->symbol->notation->name, '\'')) &&
           is_transition(opened, equation->right);
}

static const char *spelling_of(const Signature *signature, const Pattern *term)
{
    Text text = {0};
    print_term(&text, signature, term_of_pattern(signature_import(signature, term)));
    return text_string(&text);
}

/* Where the hypothesis has `?n`, each passage may conclude with a witness of its own. */
static const Pattern *general_conclusion(const Pattern *term)
{
    const Pattern *conclusion = conclusion_of(term), *hypothesis = NULL;
    for (; term != conclusion; term = term->arguments[1])
        if (term->arguments[0]->symbol == conclusion->symbol)
            hypothesis = term->arguments[0];
    Pattern *general = pattern_copy(conclusion);
    for (size_t i = 0; i < conclusion->count; i++) {
        const Pattern *before = hypothesis ? hypothesis->arguments[i] : NULL;
        bool is_witness = before && before->symbol && !before->count && before->symbol->notation->name[0] == '?';
        general->arguments[i] = is_witness ? before : conclusion->arguments[i];
    }
    return general;
}

/* A passage about a constant of a subsort is no case of those about the whole sort. */
static void add_sorts_of_locals(Text *text, const Module *opened, const Pattern *term)
{
    stack_check();
    if (is_local(opened, term))
        text_format(text, " %p", (const void *)term->declaration->result);
    for (size_t i = 0; i < term->count; i++)
        add_sorts_of_locals(text, opened, term->arguments[i]);
}

void coverage_add(Coverage *coverage, Library *library, const Reduced *reduced)
{
    const Signature *signature = reduced->module->signature;
    Member member = {reduced->place, .conclusion = general_conclusion(reduced->term)};
    if (!is_portable(reduced->opened, member.conclusion) || !goal_has_connectives(goal_of(library, reduced->module)))
        return;
    Text title = {0};
    text_add(&title, spelling_of(signature, member.conclusion));
    Assumptions equations = passage_equations(reduced);
    EACH (equation, equations) {
        if (equation->condition || !equation->executable || axiom_is_absurd(equation) ||
            !is_portable(reduced->opened, equation->left) || !is_portable(reduced->opened, equation->right))
            continue;
        if (names_next_state(reduced->opened, equation))
            text_format(&title, ", with %s = %s", spelling_of(signature, equation->left),
                        spelling_of(signature, equation->right));
        else
            PUSH(member.equations, equation);
    }
    Text identity = {0};
    text_format(&identity, "%p %s", (void *)reduced->opened, text_string(&title));
    add_sorts_of_locals(&identity, reduced->opened, member.conclusion);
    Name key = name_of(&coverage->keys, text_string(&identity));
    Group *group = map_get(&coverage->by_key, key);
    if (!group) {
        map_put(&coverage->by_key, key, group = NEW(Group, reduced->opened, .title = text_string(&title)));
        PUSH(coverage->groups, group);
    }
    PUSH(group->members, member);
}

/* One workspace for a group, in which constants of one name and sort are one. */

typedef struct {
    const Group *group;
    VECTOR(Variable) locals;
    Patterns constants; /* for those */
    Workspace *space;
    TermSet concluded; /* the terms of the conclusion */
    size_t deadline, missing;
    bool is_stuck; /* some case could not be split on what a passage assumes */
} Cover;

static size_t local_number(Cover *cover, const Declaration *constant)
{
    EACH (local, cover->locals)
        if (local.name == constant->notation.name && local.sort == constant->result)
            return local_index;
    PUSH(cover->locals, (Variable){constant->notation.name, constant->result});
    return cover->locals.count - 1;
}

static void find_locals(Cover *cover, const Pattern *term)
{
    stack_check();
    if (is_local(cover->group->opened, term))
        local_number(cover, term->declaration);
    for (size_t i = 0; i < term->count; i++)
        find_locals(cover, term->arguments[i]);
}

static const Pattern *translate(Cover *cover, const Pattern *term)
{
    if (is_local(cover->group->opened, term)) {
        size_t local = local_number(cover, term->declaration);
        assert(local < cover->constants.count);
        return cover->constants.items[local];
    }
    if (!term->count)
        return workspace_import(cover->space, term);
    stack_check();
    const Pattern **arguments = NEW_ARRAY(const Pattern *, term->count);
    for (size_t i = 0; i < term->count; i++)
        arguments[i] = translate(cover, term->arguments[i]);
    return workspace_apply(cover->space, signature_symbol(cover->space->signature, term->declaration), arguments);
}

static void open_workspace(Cover *cover, Caution *caution)
{
    EACH (member, cover->group->members) {
        find_locals(cover, member.conclusion);
        EACH (equation, member.equations) {
            find_locals(cover, equation->left);
            find_locals(cover, equation->right);
        }
    }
    size_t count = cover->locals.count;
    const Pattern **made = NEW_ARRAY(const Pattern *, count + 1);
    Goal goal = goal_with_constants(caution->cautious, cover->locals.items, count, made);
    cover->space = workspace_new(goal, caution);
    for (size_t i = 0; i < count; i++)
        PUSH(cover->constants, workspace_share(cover->space, made[i]));
    term_set_add_all(&cover->concluded, translate(cover, cover->group->members.items[0].conclusion));
}

/* A score says `(p == q) = false` by saying nothing, so that is read as an equality too. */
static const Pattern *formula_of(Cover *cover, const Axiom *equation)
{
    Workspace *space = cover->space;
    const Pattern *left = translate(cover, equation->left), *right = translate(cover, equation->right);
    if (right != space->truth && right != space->falsehood)
        return workspace_connect(space, "_ = _", left, right);
    bool truth = (right == space->truth) != is_standard(left, "_ =/= _");
    bool compares = left->count == 2 && (spells(left->symbol->notation->name, "_ = _") || is_standard(left, "_ == _") ||
                                         is_standard(left, "_ =/= _"));
    if (compares)
        left = workspace_connect(space, "_ = _", left->arguments[0], left->arguments[1]);
    if (truth)
        return left;
    return workspace_connect(space, "not _", left, NULL);
}

/* Cases that cannot arise. */

/* A constant that the goal does not mention, and so stands for whatever is there. */
static bool only_names(const Cover *cover, const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION && !term->count && !term->declaration->attributes.constructor &&
           !map_get(&cover->concluded.members, term);
}

/* Whether a fact has made the name a part of some value already, as `k = s(m)` has. */
static bool is_spoken_for(const Case *given, const Pattern *name)
{
    EACH (fact, given->facts)
        if (fact->right != name && term_contains(fact->right, name))
            return true;
    return false;
}

/* Whether every value that the constructor makes is this term, for some choice of its names. */
static bool is_general(const Cover *cover, const Case *given, const Pattern *value, const Declaration *constructor)
{
    const Signature *signature = cover->space->signature;
    if (value->symbol != signature_symbol(signature, constructor))
        return false;
    TermSet names = {0};
    for (size_t i = 0; i < value->count; i++) {
        const Pattern *name = value->arguments[i];
        if (!only_names(cover, name) || is_spoken_for(given, name) || !term_set_add(&names, name) ||
            !sort_at_most(signature, signature_sort(signature, constructor->arguments[i]), name->sort))
            return false;
    }
    return true;
}

static bool denies_equality(const Cover *cover, const Fact *fact)
{
    return fact->atom && !fact->truth && fact->atom->symbol == cover->space->equality;
}

static bool denies_constructor(const Cover *cover, const Case *given, const Pattern *term,
                               const Declaration *constructor)
{
    EACH (fact, given->facts)
        for (int side = 0; denies_equality(cover, fact) && side < 2; side++)
            if (fact->atom->arguments[side] == term &&
                is_general(cover, given, fact->atom->arguments[1 - side], constructor))
                return true;
    return false;
}

static bool has_no_constructor_left(const Cover *cover, const Case *given, const Pattern *term)
{
    const Sort *sort = cover->space->signature->sorts.items[term->sort].sort;
    if (!sort || gap_in_constructors(cover->space->goal, sort))
        return false;
    Declarations constructors = marked_constructors(cover->space->goal, sort);
    EACH (constructor, constructors)
        if (!denies_constructor(cover, given, term, constructor))
            return false;
    /* A loose sort that names one value, such as an intruder, has others. */
    return constructors.count > 1 || !strchr(sort->owner->keyword, '*');
}

/* Whether some true atom about `whole` and `part` says no more than `whole = value` does. */
static bool has_atom_for(const Cover *cover, const Case *given, const Pattern *whole, const Pattern *value,
                         const Pattern *part)
{
    Workspace *space = cover->space;
    Map replacement = {0};
    map_put(&replacement, whole, value);
    EACH (fact, given->facts)
        if (fact->truth && fact->left == fact->atom && term_contains(fact->atom, whole) &&
            term_contains(fact->atom, part) &&
            workspace_reduce(space, given->goal, workspace_replace(space, fact->atom, &replacement)) == space->truth)
            return true;
    return false;
}

/* Whether `whole = value` is how the score spells atoms that hold in the case: one for each element that it gives. */
static bool spells_membership(const Cover *cover, const Case *given, const Pattern *whole, const Pattern *value)
{
    if (value->count != 2 || !(value->symbol->theory & THEORY_COMM))
        return false;
    Patterns parts = {0};
    const Pattern *rest = value;
    for (; rest->symbol == value->symbol; rest = rest->arguments[1])
        PUSH(parts, rest->arguments[0]);
    PUSH(parts, rest);
    bool has_rest = false;
    EACH (part, parts) {
        if (only_names(cover, part))
            has_rest |= part->sort == whole->sort;
        else if (!has_atom_for(cover, given, whole, value, part))
            return false;
    }
    return has_rest && has_atom_for(cover, given, whole, value, whole);
}

/* After `nw(s) = (m , rest)`, it is of `rest` that the case says what else is there. */
static bool spells_membership_in_part(const Cover *cover, const Case *given, const Pattern *whole, const Pattern *value)
{
    for (; !spells_membership(cover, given, whole, value); whole = whole->arguments[1]) {
        if (whole->count != 2 || whole->symbol != value->symbol)
            return false;
        if (spells_membership(cover, given, whole->arguments[0], value))
            return true;
    }
    return true;
}

static bool is_vacuous(const Cover *cover, const Case *given)
{
    EACH (fact, given->facts) {
        for (int side = 0; denies_equality(cover, fact) && side < 2; side++) {
            const Pattern *term = fact->atom->arguments[side];
            if (has_no_constructor_left(cover, given, term) ||
                spells_membership_in_part(cover, given, term, fact->atom->arguments[1 - side]))
                return true;
        }
    }
    return false;
}

/* The search. */

static void report_missing(Cover *cover, const Case *given, Place place)
{
    const Workspace *space = cover->space;
    Text text = {0};
    EACH (fact, given->facts) {
        if (!fact->atom)
            continue;
        text_add(&text, " ");
        print_axiom(&text, space->signature, fact->equation);
        text_add(&text, " .");
    }
    cover->missing++;
    report_warning(space->goal.library->host, place, "no passage covers this case of %s:%s", cover->group->title,
                   text.length ? text_string(&text) : " the one that assumes nothing");
}

typedef struct {
    Place place;
    Patterns formulas; /* its assumptions that the case has yet to decide */
} Contender;

typedef VECTOR(Contender) Contenders;

/* Returns false if the case rules the passage out. `values` has the normal forms that are known in the case. */
static bool narrow(Workspace *space, const Case *given, Contender *contender, Map *values)
{
    Patterns open = {0};
    EACH (formula, contender->formulas) {
        const Pattern *value = map_get(values, formula);
        if (!value)
            map_put(values, formula, value = workspace_reduce(space, given->goal, formula));
        if (value == space->falsehood)
            return false;
        if (value != space->truth)
            PUSH(open, formula);
    }
    contender->formulas = open;
    return true;
}

/* `nearest` is a passage that the case was split off from. */
static void cover_case(Cover *cover, Case given, Contenders contenders, Place nearest)
{
    Workspace *space = cover->space;
    stack_check();
    if (cover->missing == MISSING_SHOWN || space->reductions > cover->deadline || space->endless ||
        !case_drop_premises(space, &given))
        return;
    Contenders left = {0};
    Map values = {0};
    EACH (contender, contenders) {
        if (!narrow(space, &given, &contender, &values))
            continue;
        if (!contender.formulas.count)
            return;
        PUSH(left, contender);
    }
    /* With no passage left, the premises may still show that there is no such case. */
    const Pattern *question =
        left.count ? map_get(&values, left.items[0].formulas.items[0])
                   : workspace_reduce(space, given.goal, under_premises(space, given.premises, space->falsehood));
    if (question == space->truth)
        return;
    Move move = choose_in_formula(&(Chooser){.space = space}, &given, question);
    for (size_t half = 0; half < move_halves(move); half++)
        cover_case(cover, move_half(space, given, move, half), left, left.count ? left.items[0].place : nearest);
    if (move_exists(move))
        return;
    if (given.split.count && case_review(space, &given)) {
        cover_case(cover, given, left, nearest);
        return;
    }
    if (is_vacuous(cover, &given))
        return;
    if (left.count)
        cover->is_stuck = true;
    else
        report_missing(cover, &given, nearest);
}

/* In the user's own module `eq (A = B) = (A == B)`, or an `owise`, would decide an assumption, and hide its opposite.
 */
static Caution *caution_for(Library *library, Module *module, Map *cautions)
{
    Caution *caution = map_get(cautions, module);
    if (caution)
        return caution;
    caution = caution_new(library, module, (Patterns){0});
    /* A score's unknowns may be constants of the module, which `==` would tell apart. */
    caution->compares = false;
    map_put(cautions, module, caution);
    return caution;
}

static void check_group(const Group *group, Library *library, Map *cautions)
{
    EACH (member, group->members)
        if (!member.equations.count)
            return;
    if (!library_scope(library, group->opened, &(Scope){0}))
        return;
    Cover cover = {group, .deadline = EFFORT_PER_PASSAGE * group->members.count};
    open_workspace(&cover, caution_for(library, group->opened, cautions));
    Contenders contenders = {0};
    EACH (member, group->members) {
        PUSH(contenders, (Contender){.place = member.place});
        EACH (equation, member.equations)
            PUSH(LAST(contenders).formulas, formula_of(&cover, equation));
    }
    Place first = group->members.items[0].place;
    cover_case(&cover, (Case){.goal = cover.space->goal}, contenders, first);
    if (cover.space->reductions > cover.deadline || cover.space->endless || cover.is_stuck)
        report_warning(library->host, first, "the audit could not tell whether the passages cover every case of %s",
                       group->title);
}

void coverage_check(Coverage *coverage, Library *library)
{
    Map cautions = {0};
    EACH (group, coverage->groups)
        check_group(group, library, &cautions);
    *coverage = (Coverage){0};
}
