/* The names within a term. The chart knows the tokens of each subterm, and those that no argument has are its own:
 *
 *     if a then f(b) else c fi        `if`, `then`, `else` and `fi` are the top's, and `f`, `(` and `)` are f's
 *
 * What is left, such as a qualifier or all of a phrase that has no reading, is taken word by word. */
#include "tram/editing/walk.h"
#include "tram/support/stack.h"
#include "tram/syntax/chart.h"
#include "tram/syntax/reader.h"

#include <stdlib.h>

static Word word_at(const Chart *chart, size_t position)
{
    return word_of_token(chart->phrase->source, chart->phrase->tokens.items[position]);
}

static Declarations overloads_of(const Pattern *application)
{
    Declarations found = {0};
    if (application->declaration)
        PUSH(found, application->declaration);
    EACH (overload, application->symbol->overloads)
        if (overload.declaration != application->declaration)
            PUSH(found, overload.declaration);
    return found;
}

/* Its first token may also be all of its name, as in `_+_(a, b)`, or be qualified, as in `f.M(a)`. */
static bool is_word_of(const Notation *notation, Name token, bool is_first)
{
    EACH (part, notation->parts)
        if (part == token)
            return true;
    return is_first && !spells(token, "(");
}

static void mention_variable(Walk *walk, const Chart *chart, Mention mention, const Variable *variable)
{
    mention.entity = (Entity){ENTITY_VARIABLE, variable->name, variable};
    mention.is_inline = module_find_variable(chart->scope->module, variable->name) != variable;
    mention.declares = mention.is_inline && !map_get(&walk->places, variable);
    const char *text = mention.place.source->text + mention.place.offset;
    const char *colon = memchr(text + 1, ':', mention.place.end - mention.place.offset - 1);
    if (colon)
        mention.place.end = mention.place.offset + (size_t)(colon - text);
    walk_mention(walk, mention);
}

/* `named` says whether a word of the operator has come already. */
static void mention_own_token(Walk *walk, const Chart *chart, const Pattern *term, size_t position, bool *named)
{
    const Extent *extent = map_get(chart->extents, term);
    Word word = word_at(chart, position);
    Mention mention = {word.place, .term = phrase_range(chart->phrase, extent->start, extent->end),
                       .sort = chart_sort_name(chart, term->sort)};
    if (word.place.end <= word.place.offset)
        return;
    bool is_let = module_find_let(chart->scope->module, word.name);
    if (term->kind == PATTERN_VARIABLE && !is_let) {
        mention_variable(walk, chart, mention, term->variable);
    } else if (term->kind == PATTERN_APPLICATION && !is_let &&
               is_word_of(term->symbol->notation, word.name, position == extent->start)) {
        mention.entity = (Entity){ENTITY_OPERATOR, .name = term->symbol->notation->name};
        mention.declarations = overloads_of(term);
        mention.continues = *named;
        *named = true;
        walk_mention(walk, mention);
    } else if (term->kind == PATTERN_LITERAL || is_one_of(word.name, "( ) ,") ||
               !walk_by_name(walk, chart->scope->module, word)) {
        mention.is_silent = true;
        walk_mention(walk, mention);
    }
}

typedef struct {
    const Pattern *term;
    Extent extent;
} Subterm;

typedef VECTOR(Subterm) Subterms;

/* The largest parts that were read from tokens of their own. The parser makes up others, such as the inner `f` of
 * `f(a, b, c)`, and the `and` of a condition's fragments. */
static void gather_subterms(const Chart *chart, const Pattern *term, Subterms *found)
{
    stack_check();
    const Extent *extent = map_get(chart->extents, term);
    if (extent)
        PUSH(*found, (Subterm){term, *extent});
    for (size_t i = 0; !extent && i < term->count; i++)
        gather_subterms(chart, term->arguments[i], found);
}

static int compare_starts(const void *left, const void *right)
{
    return ORDER(((const Subterm *)left)->extent.start, ((const Subterm *)right)->extent.start);
}

/* `whole` has no term if it is the phrase. */
static void mention_subterm(Walk *walk, const Chart *chart, Subterm whole, const Pattern *const *parts, size_t count)
{
    Subterms inner = {0};
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            gather_subterms(chart, parts[i], &inner);
    PUSH(inner, (Subterm){.extent.start = whole.extent.end});
    qsort(inner.items, inner.count, sizeof(Subterm), compare_starts);

    bool named = false;
    size_t position = whole.extent.start;
    EACH (part, inner) {
        for (; position < part.extent.start; position++) {
            if (whole.term)
                mention_own_token(walk, chart, whole.term, position, &named);
            else if (!is_one_of(chart_token(chart, position), "( ) , = => if := : /\\"))
                walk_by_name(walk, chart->scope->module, word_at(chart, position));
        }
        if (part.term)
            mention_subterm(walk, chart, part, part.term->arguments, part.term->count);
        position = part.extent.end;
    }
}

void index_phrase(Indexer *indexer, const Chart *chart, const Pattern *const parts[3])
{
    Walk *walk = (Walk *)indexer;
    walk->focused = chart->scope->module;
    mention_subterm(walk, chart, (Subterm){.extent.end = chart->phrase->tokens.count}, parts, 3);
}
