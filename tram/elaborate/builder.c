/* A module is built in phases, so that the order of its declarations does not matter: imports, sorts, operators, the
 * signature, identities, and last the variables and axioms. Terms can be parsed only once there is a signature. */
#include "tram/elaborate/builder.h"

#include "tram/coordinate/linda/linda.h"
#include "tram/elaborate/expression.h"
#include "tram/elaborate/host_operator.h"
#include "tram/elaborate/imports.h"
#include "tram/machine/machine.h"
#include "tram/module/pattern.h"
#include "tram/program/lowering.h"
#include "tram/program/numerals.h"
#include "tram/program/rule.h"
#include "tram/support/indexer.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

typedef struct {
    Library *library;
    const TramHost *host;
    const ModuleDraft *draft;
    Module *module;
    Scope scope;
    VECTOR(const OperatorDraft *) origins; /* of each declaration */
    Map latest;                            /* declaration, by name */
    Place wrong_sort;                      /* the latest that was reported */
} Builder;

/* A check goes on after a wrong declaration. */
static bool goes_on(const Builder *builder, bool good)
{
    return good || builder->library->checking;
}

/* The names of one `ops` or `vars` share their sorts. */
static bool is_reported(const Builder *builder, Place sort)
{
    return sort.source && sort.source == builder->wrong_sort.source && sort.offset == builder->wrong_sort.offset;
}

static void lose(Builder *builder, Name name)
{
    if (name && !is_one_of(name, "( ) ,"))
        map_put(&builder->module->lost, name, name);
}

/* The numerals that only a transition brought in do not stop a module from declaring a Nat of its own. */
static bool is_in_sight(Builder *builder, Name name)
{
    Sorts found = scope_sorts(&builder->scope, name);
    if (builder->module->language->modules.hides_sorts_of_theories)
        return found.count && !LAST(found)->owner->theory;
    if (found.count != 1 || !found.items[0]->owner->standard || spells(name, "Bool"))
        return found.count;
    const Module *owner = found.items[0]->owner;
    EACH (member, builder->module->closure)
        EACH (imported, member->imports)
            if (!member->standard && !spells(imported->name, "RWL") && imported->standard &&
                module_includes(imported, owner))
                return true;
    return builder->module->standard;
}

static bool add_subsort(Builder *builder, SubsortDraft draft)
{
    const Sort *lower = scope_sort(&builder->scope, draft.lower);
    const Sort *upper = lower ? scope_sort(&builder->scope, draft.upper) : NULL;
    if (!upper)
        return false;
    if (lower->proper || upper->proper || lower->universal || upper->universal)
        return report_error(builder->host, draft.lower.place, "only declared sorts can be ordered by '<'");
    PUSH(builder->module->subsorts, (Subsort){lower, upper, draft.lower.place});
    return true;
}

static bool add_sorts(Builder *builder)
{
    Module *module = builder->module;
    EACH (draft, builder->draft->sorts) {
        if (is_in_sight(builder, draft.name.name)) {
            Sorts known = scope_sorts(&builder->scope, draft.name.name);
            index_use(draft.name.place, (Entity){ENTITY_SORT, LAST(known)->name, LAST(known)});
            continue;
        }
        Sort *sort = module_add_sort(module, draft.name.name);
        index_declaration(draft.name.place, (Entity){ENTITY_SORT, sort->name, sort});
        sort->hidden = draft.hidden;
        sort->universal = draft.universal;
        sort->literal = draft.literal;
    }
    EACH (draft, builder->draft->subsorts)
        if (!goes_on(builder, add_subsort(builder, draft)))
            return false;
    if (!builder->draft->principal_sort.name)
        return true;
    module->principal_sort = scope_sort(&builder->scope, builder->draft->principal_sort);
    return goes_on(builder, module->principal_sort);
}

static bool check_operator(const Builder *builder, const OperatorDraft *draft)
{
    if (draft->arguments.count >= ARITY_LIMIT)
        return report_error(builder->host, draft->place, "an operator must have fewer than %d arguments", ARITY_LIMIT);
    if (draft->notation.holes == 1 && draft->notation.parts.count == 1)
        return report_error(builder->host, draft->place, "'_' alone cannot name an operator: declare a subsort");
    return true;
}

/* Declaring the same sorts again adds attributes to it. */
static bool redeclare(Builder *builder, Declaration *known, const Declaration *again)
{
    if (known->arity != again->arity || known->result != again->result ||
        memcmp(known->arguments, again->arguments, again->arity * sizeof(Sort *)) != 0)
        return false;
    report_warning(builder->host, again->place, "'%s' is declared already", notation_spelling(&again->notation));
    const Attributes *attributes = &again->attributes;
    return !attributes->theory && !attributes->strategy.count && attributes->precedence < 0 && !attributes->grouping &&
           !attributes->memo;
}

/* A constant that OBJ3's `let` declares has the sort of its value. */
static const Sort *result_of(Builder *builder, const OperatorDraft *draft)
{
    if (draft->result.name)
        return scope_sort(&builder->scope, draft->result);
    Scope before = builder->scope;
    before.module = builder->module->base;
    const Pattern *value = parse_term(&before, draft->value, NULL);
    const Sort *sort = value ? before.module->signature->sorts.items[value->sort].sort : NULL;
    if (value && !sort)
        report_error(builder->host, draft->place, "this value has no one sort: write 'let %s : Sort = ...'",
                     draft->notation.name);
    return sort;
}

static bool add_operator(Builder *builder, const OperatorDraft *draft)
{
    if (!check_operator(builder, draft))
        return false;
    if (draft->notation.holes && draft->notation.holes != draft->arguments.count) {
        report_warning(builder->host, draft->place,
                       "'%s' has places for %u arguments, but sorts for %zu, so it is not declared",
                       notation_spelling(&draft->notation), draft->notation.holes, draft->arguments.count);
        return true;
    }
    Declaration *declaration = NEW(Declaration, draft->notation, (unsigned)draft->arguments.count,
                                   NEW_ARRAY(const Sort *, draft->arguments.count), .attributes = draft->attributes,
                                   .owner = builder->module, .place = draft->place);
    declaration->attributes.memo |= builder->library->always_memo && !builder->module->standard;
    EACH (word, draft->arguments) {
        declaration->arguments[word_index] = scope_sort(&builder->scope, word);
        if (!declaration->arguments[word_index])
            return false;
    }
    declaration->result = result_of(builder, draft);
    if (!declaration->result)
        return false;
    if (declaration->result->universal && !builder->module->standard)
        return report_error(builder->host, draft->result.place, "a result cannot be of the universal sort");

    Declaration *known = map_get(&builder->latest, draft->notation.name);
    if (known && !builder->module->language->modules.identifies_by_name && redeclare(builder, known, declaration))
        return true;
    map_put(&builder->latest, draft->notation.name, declaration);
    PUSH(builder->module->declarations, declaration);
    PUSH(builder->origins, draft);
    index_declaration(draft->place, (Entity){ENTITY_OPERATOR, draft->notation.name, declaration});
    return true;
}

static bool add_operators(Builder *builder)
{
    const OperatorDraft *drafts = builder->draft->operators.items;
    for (size_t i = 0; i < builder->draft->operators.count; i++) {
        if (!is_reported(builder, drafts[i].result.place) && add_operator(builder, &drafts[i]))
            continue;
        if (!builder->library->checking)
            return false;
        builder->wrong_sort = drafts[i].result.place;
        EACH (part, drafts[i].notation.parts)
            lose(builder, part);
    }
    return true;
}

static bool is_ground(const Pattern *pattern)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++)
        if (!is_ground(pattern->arguments[i]))
            return false;
    return pattern->kind != PATTERN_VARIABLE;
}

static const Pattern *new_variable(Builder *builder, const char *name, const Sort *sort)
{
    return pattern_of_variable(builder->module->signature,
                               NEW(Variable, name_of(&builder->library->names, name), sort));
}

static const Pattern *new_pair(Builder *builder, const Declaration *declaration, const Pattern *left,
                               const Pattern *right)
{
    const Signature *signature = builder->module->signature;
    return pattern_join(signature, signature_symbol(signature, declaration), left, right);
}

/* f(X, X) = X */
static const Axiom *idempotence(Builder *builder, const Declaration *declaration)
{
    const Pattern *variable = new_variable(builder, "X", declaration->arguments[0]);
    return NEW(Axiom, new_pair(builder, declaration, variable, variable), variable, .executable = true,
               .place = declaration->place);
}

/* An operator that extends a standard one becomes that one when its arguments have become narrow enough. */
static void add_bridge(Builder *builder, const Declaration *declaration)
{
    const Symbol *narrower = signature_symbol(builder->module->signature, declaration)->narrower;
    if (!narrower)
        return;
    const Declaration *standard = LAST(narrower->overloads).declaration;
    const Pattern *left = new_variable(builder, "X", standard->arguments[0]),
                  *right = new_variable(builder, "Y", standard->arguments[1]);
    PUSH(builder->module->axioms,
         NEW(Axiom, new_pair(builder, declaration, left, right), new_pair(builder, standard, left, right),
             .executable = true, .place = declaration->place));
}

static bool is_like_result(const Signature *signature, const Declaration *declaration, unsigned argument)
{
    return sorts_related(signature, signature_sort(signature, declaration->arguments[argument]),
                         signature_sort(signature, declaration->result));
}

static bool suits_theory(const Signature *signature, const Declaration *declaration)
{
    unsigned theory = declaration->attributes.theory;
    if (declaration->arity != 2)
        return false;
    if (theory & (THEORY_ASSOC | THEORY_COMM | THEORY_IDEM) &&
        !sorts_related(signature, signature_sort(signature, declaration->arguments[0]),
                       signature_sort(signature, declaration->arguments[1])))
        return false;
    return theory == THEORY_COMM || is_like_result(signature, declaration, 0) ||
           is_like_result(signature, declaration, 1);
}

/* Whether a theory suits an operator shows only in the signature, which is built again without those that do not. */
static bool add_signature(Builder *builder)
{
    Module *module = builder->module;
    const Signature *signature = signature_of(module, builder->host);
    EACH (declaration, module->declarations) {
        if (!signature || !declaration->attributes.theory || suits_theory(signature, declaration))
            continue;
        report_warning(builder->host, declaration->place,
                       "ignoring assoc, comm, idem or id: on '%s': they need two arguments, of related sorts",
                       notation_spelling(&declaration->notation));
        declaration->attributes.theory = 0;
        module->signature = NULL;
    }
    return signature && signature_of(module, builder->host);
}

/* `op __ : Card Pile -> Pile {id: bare}` says that `ace bare` is `ace`. A rewrite never leaves its kind, so Card
 * becomes a subsort of Pile. As in CafeOBJ, such an identity is dropped from terms but not supplied to patterns. */
static bool admit_one_sided_identity(Builder *builder, Declaration *declaration, const Sort *element)
{
    Module *module = builder->module;
    const Sort *result = declaration->result;
    if (element->proper || element->universal || result->proper)
        return report_error(builder->host, declaration->place, "an identity on one side needs declared sorts");
    PUSH(module->subsorts, (Subsort){element, result, declaration->place});
    declaration->attributes.theory &= ~(unsigned)THEORY_MATCHES_IDENTITY;
    module_drop_tables(module);
    return signature_of(module, builder->host);
}

static bool add_theory(Builder *builder, Declaration *declaration, const Phrase *identity)
{
    Module *module = builder->module;
    if (declaration->attributes.theory & THEORY_IDEM)
        PUSH(module->axioms, idempotence(builder, declaration));
    if (!identity)
        return true;
    /* What is left when the identity is dropped must be like the result, so the identity is the other argument. */
    unsigned theory = declaration->attributes.theory;
    unsigned side = theory & THEORY_KEEPS_LEFT ||
                    (!(theory & THEORY_KEEPS_RIGHT) && is_like_result(module->signature, declaration, 0));
    const Sort *wanted = declaration->arguments[side];
    bool one_sided = !(theory & (THEORY_KEEPS_LEFT | THEORY_KEEPS_RIGHT)) &&
                     !is_like_result(module->signature, declaration, side) &&
                     !term_has_reading(&builder->scope, identity, wanted) &&
                     term_has_reading(&builder->scope, identity, declaration->result);
    if (one_sided && !admit_one_sided_identity(builder, declaration, wanted))
        return false;
    declaration->attributes.identity = parse_term(&builder->scope, identity, wanted);
    if (declaration->attributes.identity && !is_ground(declaration->attributes.identity))
        return report_error(builder->host, phrase_place(identity, 0), "an identity cannot have variables");
    return declaration->attributes.identity;
}

static bool add_theories(Builder *builder)
{
    EACH (origin, builder->origins) {
        Declaration *declaration = builder->module->declarations.items[origin_index];
        if (declaration->attributes.theory && !goes_on(builder, add_theory(builder, declaration, origin->identity)))
            return false;
        add_bridge(builder, declaration);
    }
    return true;
}

static bool add_variable(Builder *builder, const Clause *clause)
{
    Place place = clause->sort.place;
    const Sort *sort = is_reported(builder, place) ? NULL : scope_sort(&builder->scope, clause->sort);
    if (!sort) {
        builder->wrong_sort = place;
        lose(builder, clause->name.name);
    }
    const Variable *known = map_get(&builder->module->variables, clause->name.name);
    /* The later declaration may hold from there on. */
    if (known && known->sort != sort && builder->module->language->modules.scopes_variables)
        known = NULL;
    if (sort && known && known->sort != sort)
        report_warning(builder->host, clause->name.place, "'%s' is a variable of sort %s already, and stays one",
                       known->name, known->sort->name);
    if (sort && !known) {
        const Variable *variable = NEW(Variable, clause->name.name, sort);
        map_put(&builder->module->variables, variable->name, variable);
        index_declaration(clause->name.place, (Entity){ENTITY_VARIABLE, variable->name, variable});
    }
    return sort;
}

/* Those of a later part of the owner hide those of an earlier one. */
static bool add_variables_of(Builder *builder, const Clause *clause)
{
    const Module *owner = builder->module->base;
    if (clause->owner) {
        owner = evaluate_expression(builder->library, clause->owner, builder->module);
        if (!owner)
            return false;
        if (!module_includes(builder->module, owner))
            return report_error(builder->host, clause->owner->word.place,
                                "%s does not import %s, so it cannot have its variables", builder->module->title,
                                owner->title);
    }
    Map taken = {0};
    for (; owner; owner = owner->base) {
        for (size_t i = 0; i < owner->variables.capacity; i++) {
            MapEntry entry = owner->variables.entries[i];
            if (entry.key && !map_get(&taken, entry.key)) {
                map_put(&taken, entry.key, entry.value);
                map_put(&builder->module->variables, entry.key, entry.value);
            }
        }
    }
    return true;
}

static bool add_let(Builder *builder, const Clause *clause)
{
    const Pattern *value = parse_term(&builder->scope, &clause->phrase, NULL);
    if (!value) {
        lose(builder, clause->name.name);
        return false;
    }
    map_put(&builder->module->lets, clause->name.name, value);
    index_declaration(clause->name.place, (Entity){ENTITY_LET, clause->name.name, value});
    return value;
}

static Place first_use(const Phrase *phrase, const Variable *variable)
{
    size_t length = strlen(variable->name);
    EACH (token, phrase->tokens)
        if (strncmp(token.name, variable->name, length) == 0 && (!token.name[length] || token.name[length] == ':'))
            return phrase_place(phrase, token_index);
    return phrase_place(phrase, 0);
}

static bool can_apply(const Builder *builder, const Axiom *axiom, const Phrase *phrase)
{
    /* A theory states what is required, which need not be a rule. */
    if (module_is_theory(builder->module) && !builder->module->base)
        return axiom->left->kind != PATTERN_VARIABLE && !axiom_unbound_variable(axiom);
    const char *noun = axiom->transition ? "transition" : "equation";
    if (axiom->left->kind == PATTERN_VARIABLE && !axiom->membership &&
        !builder->module->language->rewriting.collapses_freely) {
        report_warning(builder->host, phrase_place(phrase, 0),
                       "the left side is only a variable, so this %s is never applied", noun);
        return false;
    }
    const Variable *unbound = axiom_unbound_variable(axiom);
    if (unbound) {
        report_warning(builder->host, first_use(phrase, unbound), "'%s' has no value here, so this %s is never applied",
                       unbound->name, noun);
        report_note(builder->host, phrase_place(phrase, 0), "%s", builder->module->language->spelling.binding_advice);
    }
    return !unbound;
}

static void collect_variables(const Signature *signature, const Pattern *pattern, Map *variables)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE)
        map_put(variables, pattern->variable, pattern);
    /* A numeral takes a variable too: see program/numerals.h. */
    if (pattern_is_numeral(signature, pattern) && pattern->arguments[0]->symbol != pattern->symbol)
        map_put(variables, pattern, pattern);
    for (size_t i = 0; i < pattern->count; i++)
        collect_variables(signature, pattern->arguments[i], variables);
}

/* The label `:m-and` joins the results for all matches with `and`, and so on. */
static bool make_gathering(Builder *builder, Axiom *axiom, const char *connective)
{
    const Signature *signature = builder->module->signature;
    Declarations found = module_find_declarations(
        builder->module, name_of(&builder->library->names, format_string("_ %s _", connective)));
    if (!found.count || !sorts_related(signature, axiom->left->sort, signature_sort(signature, found.items[0]->result)))
        return report_error(builder->host, axiom->place, "':m-%s' needs an equation of sort Bool", connective);
    if (axiom->condition || axiom->transition || !axiom->left->count || symbol_has_theory(axiom->left->symbol))
        return report_error(
            builder->host, axiom->place,
            "':m-%s' needs an equation without a condition, on an operator without assoc, comm or id:", connective);
    const Pattern *earlier = new_variable(builder, "earlier-matches", found.items[0]->result);
    axiom->right = new_pair(builder, found.items[0], earlier, axiom->right);
    axiom->unit = term_of_truth(connective[0] == 'a');
    return true;
}

static bool gathers(Name label)
{
    return is_one_of(label, ":m-and :m-or :m-and-also :m-or-else");
}

static bool add_axiom(Builder *builder, const Clause *clause)
{
    Axiom *axiom = parse_axiom(&builder->scope, clause);
    if (!axiom || (gathers(axiom->label) && !make_gathering(builder, axiom, axiom->label + strlen(":m-"))))
        return false;
    Map variables = {0};
    if (clause->phrase.tokens.count > RULE_SLOT_LIMIT) {
        collect_variables(builder->module->signature, axiom->left, &variables);
        collect_variables(builder->module->signature, axiom->condition ? axiom->condition : axiom->left, &variables);
    }
    if (variables.count > RULE_SLOT_LIMIT)
        return report_error(builder->host, clause->place, "an axiom can have at most %d variables", RULE_SLOT_LIMIT);
    const Signature *signature = builder->module->signature;
    if (!axiom->executable || axiom->left->kind == PATTERN_VARIABLE || !linda_in_axiom(signature, axiom))
        axiom->executable = axiom->executable && can_apply(builder, axiom, &clause->phrase);
    else if (!linda_check_axiom(builder->host, signature, axiom))
        return false;
    PUSH(builder->module->axioms, axiom);
    return true;
}

static bool add_clause(Builder *builder, const Clause *clause)
{
    switch (clause->kind) {
    case CLAUSE_VARIABLE: return add_variable(builder, clause);
    case CLAUSE_VARIABLES_OF: return add_variables_of(builder, clause);
    case CLAUSE_LET: return add_let(builder, clause);
    case CLAUSE_AXIOM: return add_axiom(builder, clause);
    }
    return false;
}

/* Unless the language scopes its variables, they come first, and so may be used before they are declared. */
static bool comes_first(const Builder *builder, const Clause *clause)
{
    return clause->kind == CLAUSE_VARIABLE && !builder->module->language->modules.scopes_variables;
}

static bool add_clauses(Builder *builder)
{
    EACH (clause, builder->draft->clauses)
        if (comes_first(builder, &clause) && !goes_on(builder, add_clause(builder, &clause)))
            return false;
    EACH (clause, builder->draft->clauses)
        if (!comes_first(builder, &clause) && !goes_on(builder, add_clause(builder, &clause)))
            return false;
    return true;
}

/* A layer that adds only axioms reads terms as its base does. */
static void inherit_parse_cache(Builder *builder)
{
    Module *module = builder->module;
    bool alike = module->signature->base && !module->declarations.count && !module->hides_variables;
    for (size_t i = 0; i < builder->draft->clauses.count; i++)
        alike = alike && builder->draft->clauses.items[i].kind == CLAUSE_AXIOM;
    if (alike)
        module->parse_cache = module->base->parse_cache;
}

static Module *build(Library *library, Module *module, const ModuleDraft *draft)
{
    Builder builder = {library, library->host, draft, module,
                       .scope = {library->host, &library->names, .module = module}};
    index_declaration(draft->name.place, (Entity){ENTITY_MODULE, draft->name.name, module});
    EACH (parameter, draft->parameters)
        index_declaration(parameter.name.place, (Entity){ENTITY_MODULE, .name = parameter.name.name});
    EACH (name, draft->lost)
        lose(&builder, name);
    bool built = !draft->lost_import && add_imports(library, module, draft) && add_sorts(&builder) &&
                 add_operators(&builder) && bind_host_operators(library, module, draft->name.place) &&
                 add_signature(&builder) && add_theories(&builder);
    if (!built)
        return NULL;
    inherit_parse_cache(&builder);
    return add_clauses(&builder) ? module : NULL;
}

Module *build_module(Library *library, const ModuleDraft *draft)
{
    if (draft->earlier) {
        stack_check();
        ModuleDraft part = *draft->earlier;
        part.omit_bool = draft->omit_bool;
        Module *earlier = build_module(library, &part);
        Module *whole = earlier ? build_layer(library, earlier, earlier->name, draft) : NULL;
        for (size_t i = 0; whole && i < earlier->used.count; i++)
            PUSH(whole->used, earlier->used.items[i]);
        return whole;
    }
    Module *module = module_new(draft->name.name, language_at(draft->name.place));
    module->keyword = draft->keyword;
    module->text = draft->text;
    module->standard = draft->name.place.source->standard;
    return build(library, module, draft);
}

Module *build_layer(Library *library, Module *base, const char *title, const ModuleDraft *draft)
{
    if (!signature_of(base, library->host))
        return NULL;
    Module *layer = module_new_layer(base, title);
    layer->hides_variables = draft->hides_variables;
    return build(library, layer, draft);
}
