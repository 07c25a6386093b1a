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
    Name key = name_of(&coverage->keys, format_string("%p %s", (void *)reduced->opened, text_string(&title)));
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

static void open_workspace(Cover *cover, Library *library)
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
    Goal goal = goal_with_constants(goal_of(library, cover->group->opened), cover->locals.items, count, made);
    cover->space = workspace_new(goal, NULL);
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

/* The other side of an equality that the fact denies, if this is one side. Otherwise NULL. */
static const Pattern *denied_value(const Cover *cover, const Fact *fact, const Pattern *side)
{
    const Pattern *atom = fact->atom;
    if (fact->truth || atom->symbol != cover->space->equality)
        return NULL;
    return atom->arguments[0] == side ? atom->arguments[1] : atom->arguments[1] == side ? atom->arguments[0] : NULL;
}

static bool has_no_constructor_left(const Cover *cover, const Case *given, const Pattern *term)
{
    const Sort *sort = cover->space->signature->sorts.items[term->sort].sort;
    Declarations constructors = sort ? goal_constructors(cover->space->goal, sort) : (Declarations){0};
    EACH (constructor, constructors) {
        bool denied = false;
        EACH (fact, given->facts) {
            const Pattern *value = denied_value(cover, fact, term);
            bool general = value && value->symbol == signature_symbol(cover->space->signature, constructor);
            for (size_t i = 0; general && i < value->count; i++)
                general = only_names(cover, value->arguments[i]);
            denied |= general;
        }
        if (!denied)
            return false;
    }
    /* A loose sort that names one value, such as an intruder, has others. */
    return constructors.count > 1 || (constructors.count && !strchr(sort->owner->keyword, '*'));
}

/* Whether `whole = value` is how the score spells an atom that holds in the case. */
static bool spells_membership(const Cover *cover, const Case *given, const Pattern *whole, const Pattern *value)
{
    Workspace *space = cover->space;
    bool has_rest = false;
    for (const Pattern *rest = value; rest->count == 2 && rest->symbol == value->symbol; rest = rest->arguments[1])
        for (int side = 0; side < 2; side++)
            has_rest |= only_names(cover, rest->arguments[side]) && rest->arguments[side]->sort == whole->sort;
    if (!has_rest || !(value->symbol->theory & THEORY_COMM))
        return false;
    Map replacement = {0};
    map_put(&replacement, whole, value);
    EACH (fact, given->facts)
        if (fact->truth && fact->left == fact->atom && term_contains(fact->atom, whole) &&
            workspace_reduce(space, given->goal, workspace_replace(space, fact->atom, &replacement)) == space->truth)
            return true;
    return false;
}

static bool is_vacuous(const Cover *cover, const Case *given)
{
    EACH (fact, given->facts) {
        for (int side = 0; !fact->truth && fact->atom->symbol == cover->space->equality && side < 2; side++) {
            const Pattern *term = fact->atom->arguments[side];
            if (has_no_constructor_left(cover, given, term) ||
                spells_membership(cover, given, term, fact->atom->arguments[1 - side]))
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
    for (int truth = 1; move.atom && truth >= 0; truth--)
        cover_case(cover, case_assume(space, given, move.atom, truth), left,
                   left.count ? left.items[0].place : nearest);
    if (move.atom || left.count)
        return;
    if (given.split.count && case_review(space, &given))
        cover_case(cover, given, left, nearest);
    else if (!is_vacuous(cover, &given))
        report_missing(cover, &given, nearest);
}

static void check_group(const Group *group, Library *library)
{
    EACH (member, group->members)
        if (!member.equations.count)
            return;
    if (!library_scope(library, group->opened, &(Scope){0}))
        return;
    Cover cover = {group, .deadline = EFFORT_PER_PASSAGE * group->members.count};
    open_workspace(&cover, library);
    Contenders contenders = {0};
    EACH (member, group->members) {
        PUSH(contenders, (Contender){.place = member.place});
        EACH (equation, member.equations)
            PUSH(LAST(contenders).formulas, formula_of(&cover, equation));
    }
    Place first = group->members.items[0].place;
    cover_case(&cover, (Case){.goal = cover.space->goal}, contenders, first);
    if (cover.space->reductions > cover.deadline || cover.space->endless)
        report_warning(library->host, first, "the audit could not tell whether the passages cover every case of %s",
                       group->title);
}

void coverage_check(Coverage *coverage, Library *library)
{
    EACH (group, coverage->groups)
        check_group(group, library);
    *coverage = (Coverage){0};
}
