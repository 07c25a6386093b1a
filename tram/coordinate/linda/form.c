#include "tram/coordinate/linda/form.h"

#include "tram/coordinate/linda/linda.h"
#include "tram/syntax/lexer.h"
#include "tram/theory/primitive.h"

/* As `known-as:` has them in specs/standard/linda.cafe. */
static const char *const verb_names[VERB_COUNT] = {
    [VERB_GLOBAL] = "global",   [VERB_SPACE] = "space",
    [VERB_STOP] = "stop",       [VERB_HALT] = "halt",
    [VERB_THEN] = "then",       [VERB_OUT] = "out",
    [VERB_EVAL] = "eval",       [VERB_NEW] = "new",
    [VERB_IN] = "in",           [VERB_RD] = "rd",
    [VERB_INP] = "inp",         [VERB_RDP] = "rdp",
    [VERB_COLLECT] = "collect", [VERB_COPY_COLLECT] = "copy-collect",
};

Verb verb_of(const Symbol *symbol)
{
    if (!symbol)
        return VERB_NONE;
    EACH (overload, symbol->overloads) {
        Name name = overload.declaration->attributes.known_as;
        for (Verb verb = VERB_NONE + 1; name && verb < VERB_COUNT; verb++)
            if (spells(name, verb_names[verb]))
                return verb;
    }
    return VERB_NONE;
}

static bool is_of_process_kind(const Signature *signature, SortId sort)
{
    return sort_kind(signature, sort) == signature->sequencing->kind;
}

static bool has_stray_probe(const Signature *signature, const Pattern *pattern)
{
    stack_check();
    bool found = verb_probes(verb_of(pattern->symbol));
    for (size_t i = is_binding_form(signature, pattern); !found && i < pattern->count; i++)
        found = has_stray_probe(signature, pattern->arguments[i]);
    return found;
}

bool linda_runs(const Signature *signature, const Pattern *input)
{
    if (!signature->sequencing)
        return false;
    /* A lone action was meant to run too, and gets an error that says what it lacks. */
    if (!is_of_process_kind(signature, input->sort))
        return verb_of(input->symbol) >= VERB_OUT || has_stray_probe(signature, input);
    return sort_is_error(signature, input->sort) ||
           sort_at_most(signature, input->sort, LAST(signature->sequencing->overloads).result);
}

static bool has_verb(const Pattern *pattern)
{
    if (!pattern || pattern->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    bool found = verb_of(pattern->symbol) >= VERB_HALT;
    for (size_t i = 0; !found && i < pattern->count; i++)
        found = has_verb(pattern->arguments[i]);
    return found;
}

bool linda_in_axiom(const Signature *signature, const Axiom *axiom)
{
    if (!signature->sequencing)
        return false;
    ProcessText origin = process_text_of(signature, axiom);
    return has_verb(origin.right) || has_verb(origin.condition);
}

/* Actions. */

ActionParts action_parts(const Pattern *action)
{
    Verb verb = verb_of(action->symbol);
    if (verb == VERB_NEW)
        return (ActionParts){.result = action->arguments[0]};
    if (verb_collects(verb))
        return (ActionParts){2, action->arguments[2], action->arguments[3]};
    return (ActionParts){action->count - 1, .template = action->arguments[action->count - 1]};
}

void action_bind(const Pattern *action, Slots *scope)
{
    ActionParts parts = action_parts(action);
    slots_add(scope, parts.result ? parts.result : parts.template);
}

bool is_binding_form(const Signature *signature, const Pattern *pattern)
{
    Verb first = pattern->count ? verb_of(pattern->arguments[0]->symbol) : VERB_NONE;
    if (verb_probes(first))
        return symbol_has_role(pattern->symbol, ROLE_IF) && is_of_process_kind(signature, pattern->sort);
    return verb_may_bind(first) && verb_of(pattern->symbol) == VERB_THEN;
}

const Pattern *first_formal(const Slots *scope, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return slots_find(scope, pattern) == SLOT_NONE && !variable_is_constant(pattern->variable) ? pattern : NULL;
    stack_check();
    const Pattern *formal = NULL;
    for (unsigned i = 0; !formal && i < pattern->count; i++)
        formal = is_foreign_pattern(pattern, i) ? NULL : first_formal(scope, pattern->arguments[i]);
    return formal;
}

bool is_foreign_pattern(const Pattern *parent, unsigned argument)
{
    if (symbol_has_role(parent->symbol, ROLE_MATCH))
        return argument == 0;
    return symbol_has_role(parent->symbol, ROLE_SEARCH) && argument > 0;
}

/* Texts. */

ProcessText process_text_of(const Signature *signature, const Axiom *axiom)
{
    return (ProcessText){axiom->place, signature_import(signature, axiom->left),
                         signature_import(signature, axiom->right), signature_import(signature, axiom->condition)};
}

static void add_matched(Slots *scope, const Pattern *condition)
{
    stack_check();
    if (symbol_has_role(condition->symbol, ROLE_MATCH))
        slots_add(scope, condition->arguments[0]);
    else if (symbol_has_role(condition->symbol, ROLE_AND_ALSO) || symbol_has_role(condition->symbol, ROLE_CONNECTIVE))
        for (size_t i = 0; i < condition->count; i++)
            add_matched(scope, condition->arguments[i]);
}

Slots process_text_scope(const ProcessText *origin)
{
    Slots scope = {0};
    if (origin->left)
        slots_add(&scope, origin->left);
    if (origin->condition)
        add_matched(&scope, origin->condition);
    return scope;
}

/* The word that a variable or a prefix application starts with, or "". */
static const char *first_word(const Pattern *pattern)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return pattern->variable->name;
    bool is_prefix = pattern->count && !pattern->symbol->notation->holes;
    return is_prefix ? pattern->symbol->notation->name : "";
}

/* Counts the namesakes of `part` that the text has before it. Returns whether it has come to the part. */
static bool count_namesakes(const Pattern *pattern, const Pattern *part, size_t *count)
{
    if (!pattern || pattern == part)
        return pattern;
    stack_check();
    *count += pattern->kind == part->kind && spells(first_word(pattern), first_word(part));
    for (size_t i = 0; i < pattern->count; i++)
        if (count_namesakes(pattern->arguments[i], part, count))
            return true;
    return false;
}

/* A pattern keeps no place. But the third `in` of an axiom is its third token `in` with a parenthesis after it. */
Place process_text_place(const ProcessText *origin, const Pattern *part)
{
    const char *word = first_word(part);
    size_t before = 0, length = strlen(word);
    if (!origin->place.source || !length)
        return origin->place;
    if (!count_namesakes(origin->left, part, &before) && !count_namesakes(origin->right, part, &before))
        count_namesakes(origin->condition, part, &before);

    Lexer lexer = lexer_open(NEW_ARRAY(Names, 1), origin->place.source);
    lexer.offset = origin->place.offset;
    for (Token token = lexer_next(&lexer), next; token.name && token.offset < origin->place.end; token = next) {
        next = lexer_next(&lexer);
        if (strncmp(token.name, word, length) != 0)
            continue;
        bool is_namesake = part->kind == PATTERN_VARIABLE ? !token.name[length] || token.name[length] == ':'
                                                          : !token.name[length] && next.name && spells(next.name, "(");
        if (is_namesake && !before--)
            return word_of_token(lexer.source, token).place;
    }
    return origin->place;
}
