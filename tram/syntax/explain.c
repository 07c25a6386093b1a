/* The chart records how far any reading came, and the last argument whose sort did not fit. From those this file picks
 * the likeliest cause, in this order: a missing period, a token that means nothing, a call with the wrong number of
 * arguments, an argument of the wrong sort, and last the token at which every reading stopped. */
#include "tram/syntax/explain.h"

#include "tram/support/collector.h"
#include "tram/support/spelling.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/statement.h"
#include "tram/term/literal.h"

#include <ctype.h>
#include <stdlib.h>

enum { READING_LIMIT = 300, QUOTATION_LIMIT = 60, GLUED_LIMIT = 40, SORTS_LISTED = 4, CALL_REACH = 100 };

/* The tokens from `start` up to `end`, as they were written, but on one line. */
static const char *quote_tokens(const Chart *chart, size_t start, size_t end)
{
    const Token *tokens = chart->phrase->tokens.items;
    Text text = {0};
    for (size_t i = start; i < end && text.length <= QUOTATION_LIMIT; i++) {
        bool spaced = i > start && tokens[i].offset != tokens[i - 1].end;
        text_format(&text, "%s%s", spaced ? " " : "", tokens[i].name);
    }
    return text_abridged(&text, QUOTATION_LIMIT);
}

static void note_declaration(const Chart *chart, const Declaration *declaration, const char *lead)
{
    Text text = {0};
    for (unsigned i = 0; i < declaration->arity; i++)
        text_format(&text, " %s", declaration->arguments[i]->name);
    report_note(chart->scope->host, declaration->owner->standard ? (Place){0} : declaration->place,
                "%s '%s :%s -> %s', of %s", lead, notation_spelling(&declaration->notation), text_string(&text),
                declaration->result->name, declaration->owner->title);
}

/* Ambiguity. */

static const char *quote_reading(const Chart *chart, const Pattern *pattern)
{
    Text text = {0};
    print_sorted(&text, chart->signature, term_of_pattern(pattern));
    return text_abridged(&text, READING_LIMIT);
}

static void note_reading(const Chart *chart, const Pattern *pattern, const char *lead)
{
    if (pattern->kind == PATTERN_APPLICATION)
        note_declaration(chart, pattern->declaration, format_string("%s uses", lead));
    else
        report_note(chart->scope->host, (Place){0}, "%s uses the %s %s", lead,
                    pattern->kind == PATTERN_VARIABLE ? "variable" : "literal", quote_reading(chart, pattern));
}

void note_readings(const Chart *chart, const Ambiguity *ambiguity)
{
    const Pattern *one = ambiguity->one, *other = ambiguity->other;
    const char *first = quote_reading(chart, one), *second = quote_reading(chart, other);
    report_note(chart->scope->host, (Place){0}, "one reading is %s", first);
    report_note(chart->scope->host, (Place){0}, "another is %s", second);
    if (!spells(first, second))
        return;
    /* They look alike, so find the operators in which they differ. */
    for (size_t i = 0; one->symbol == other->symbol && i < one->count;) {
        if (pattern_equal(one->arguments[i], other->arguments[i])) {
            i++;
        } else {
            one = one->arguments[i];
            other = other->arguments[i];
            i = 0;
        }
    }
    note_reading(chart, one, "the first");
    note_reading(chart, other, "the second");
}

/* Unknown tokens. */

static bool is_known(const Chart *chart, const char *bytes, size_t length)
{
    Token token = {.name = name_of_bytes(chart->scope->names, bytes, length)};
    for (size_t i = 0; chart->declared && i < chart->phrase->tokens.count; i++)
        if (chart->declared[i] && chart->declared[i]->name == token.name)
            return true;
    Chart alone = *chart;
    alone.phrase = &(Phrase){.source = chart->phrase->source, .tokens = {&token, 1, 1}};
    alone.declared = NULL;
    return chart_knows(&alone, 0);
}

static bool is_wordy(char byte)
{
    return isalnum((unsigned char)byte) || byte == '\'' || byte & 0x80;
}

/* The token with spaces put in, as `1 + N` for `1+N`, if that makes each part known. Else NULL. */
static const char *spaced(const Chart *chart, Name token)
{
    size_t length = strlen(token);
    const char *rests[GLUED_LIMIT + 1] = {NULL};
    if (length > GLUED_LIMIT)
        return NULL;
    rests[length] = "";
    for (size_t start = length; start-- > 0;) {
        bool boundary = !start || !is_wordy(token[start - 1]) || !is_wordy(token[start]);
        for (size_t end = length; boundary && !rests[start] && end > start; end--)
            if (rests[end] && is_known(chart, token + start, end - start))
                rests[start] = format_string(" %.*s%s", (int)(end - start), token + start, rests[end]);
    }
    return rests[0] ? rests[0] + 1 : NULL;
}

static void offer_variables(Speller *speller, const Map *variables)
{
    for (size_t i = 0; i < variables->capacity; i++)
        if (variables->entries[i].key)
            speller_offer(speller, variables->entries[i].key);
}

static const char *near_names(const Chart *chart, Name token)
{
    Speller speller = {.word = token};
    for (size_t i = 0; chart->declared && i < chart->phrase->tokens.count; i++)
        if (chart->declared[i])
            speller_offer(&speller, chart->declared[i]->name);
    for (const Module *layer = chart->scope->module; layer; layer = layer->base)
        offer_variables(&speller, &layer->variables);
    EACH (member, chart->scope->module->closure)
        EACH (declaration, member->declarations)
            EACH (part, declaration->notation.parts)
                if (part)
                    speller_offer(&speller, part);
    return speller_advice(&speller);
}

static const char *module_for_literal(Term literal)
{
    switch (term_symbol(literal)) {
    case SYMBOL_FRACTION: return "RAT";
    case SYMBOL_FLOAT: return "FLOAT";
    case SYMBOL_CHARACTER: return "CHARACTER";
    case SYMBOL_STRING: return "STRING";
    case SYMBOL_IDENTIFIER: return "QID";
    default: return literal_compare(literal, term_of_small(0)) < 0 ? "INT" : "NAT";
    }
}

static const char *advice_for(const Chart *chart, Name token)
{
    const char *parted = spaced(chart, token);
    if (parted && spells(parted, token))
        return format_string(": write %s:Sort where it is first used", token);
    if (parted)
        return format_string(": put spaces in it, as in '%s'", parted);
    if (token[strlen(token) - 1] == '.')
        return ": a final period needs a space before it";
    const char *near = near_names(chart, token);
    if (*near || !isupper((unsigned char)token[0]))
        return near;
    if (!chart_rules(chart)->declares_variables)
        return format_string(": declare it with 'var %s : Sort .'", token);
    return format_string(": declare it with 'var %s : Sort', or write %s:Sort", token, token);
}

static bool iterates_too_often(const Chart *chart, Name token)
{
    const char *mark = chart_rules(chart)->has_flat_calls ? strrchr(token, '^') : NULL;
    return mark && !mark[1 + strspn(mark + 1, "0123456789")] && strtoull(mark + 1, NULL, 10) > ITERATIONS_MOST;
}

static void explain_unknown(const Chart *chart, size_t position)
{
    const TramHost *host = chart->scope->host;
    const char *title = chart->scope->module->title;
    Place place = phrase_place(chart->phrase, position);
    Name token = chart_token(chart, position);
    const Language *language = chart->scope->module->language;
    const char *colon = language->terms.declares_variables ? strchr(token, ':') : NULL;
    Term literal = *token != '"' || language->lexis.has_strings ? literal_read(token) : TERM_NONE;
    if (literal)
        report_error(host, place, "%s has no literal %s: it would have to import %s", title, token,
                     module_for_literal(literal));
    else if (strncmp(token, "#!", 2) == 0)
        report_error(host, place, "'%s' runs Lisp, which is not supported", token);
    else if (iterates_too_often(chart, token))
        report_error(host, place, "'%s' is not supported: an operator can be repeated at most %d times", token,
                     ITERATIONS_MOST);
    else if (colon && isalpha((unsigned char)colon[1]))
        report_error(host, (Place){place.source, place.offset + (size_t)(colon + 1 - token), place.end},
                     "%s has no sort '%s'%s", title, colon + 1, scope_sort_advice(chart->scope, colon + 1));
    else
        report_error(host, place, "%s has no operator or variable '%s'%s", title, token, advice_for(chart, token));
}

/* Known tokens in the wrong places. */

/* How many arguments the parenthesis at `open` holds. Leaves its end in `close`. */
static unsigned count_arguments(const Chart *chart, size_t open, size_t *close)
{
    unsigned count = !is_one_of(chart_token(chart, open + 1), ")");
    size_t depth = 0;
    for (*close = open; chart_token(chart, *close); ++*close) {
        Name token = chart_token(chart, *close);
        depth = depth_after(depth, token, "( [ {", ") ] }");
        count += depth == 1 && spells(token, ",");
        if (!depth)
            break;
    }
    return count;
}

/* Reports if the reading stopped in a call, as in f(a, b), that starts here and has a wrong number of arguments. */
static bool explain_call(const Chart *chart, size_t position)
{
    const TokenUses *uses = grammar_uses(chart->grammar, chart_token(chart, position));
    if (!uses || !uses->leading.count || uses->following.count)
        return false;
    size_t close = position + 1;
    bool called = is_one_of(chart_token(chart, position + 1), "(");
    unsigned given = called ? count_arguments(chart, position + 1, &close) : 0;
    const TokenUses *comma = grammar_uses(chart->grammar, name_of(chart->scope->names, ","));
    if (close < chart->furthest)
        return false;
    EACH (form, uses->leading) {
        const Symbol *symbol = form->symbol;
        bool commas_may_join = comma && comma->following.count && symbol->arity && given > symbol->arity;
        if (symbol->notation->holes || symbol->notation->parts.count > 1 || symbol->arity == given || commas_may_join)
            return false;
    }
    const Symbol *symbol = uses->leading.items[0]->symbol;
    report_error(chart->scope->host, phrase_place(chart->phrase, position),
                 "'%s' takes %u argument%s%s, but has %u here", symbol->notation->name, symbol->arity,
                 symbol->arity == 1 ? "" : "s", called ? "" : " in parentheses", given);
    note_declaration(chart, LAST(symbol->overloads).declaration, "it is");
    return true;
}

/* The widest sorts that the operators of that name take there. */
static const char *sorts_wanted(const Chart *chart, const SortMismatch *mismatch)
{
    const Signature *signature = chart->signature;
    VECTOR(SortId) sorts = {0};
    PUSH(sorts, mismatch->wanted);
    for (size_t id = 0; id < signature->symbol_count && sorts.count < SORTS_LISTED; id++) {
        const Symbol *symbol = signature->symbols[id];
        if (!symbol || symbol->notation->name != mismatch->symbol->notation->name ||
            symbol->arity != mismatch->symbol->arity)
            continue;
        SortId sort = LAST(symbol->overloads).arguments[mismatch->argument];
        bool listed = sort == SORT_UNIVERSAL || sorts_related(signature, sort, mismatch->sort);
        EACH (known, sorts)
            listed |= sort_at_most(signature, sort, known);
        if (!listed)
            PUSH(sorts, sort);
    }
    Text text = {0};
    EACH (sort, sorts)
        text_format(&text, "%s%s", sort_index ? " or " : "", chart_sort_name(chart, sort));
    return text_string(&text);
}

static void explain_mismatch(const Chart *chart, const SortMismatch *mismatch)
{
    report_error(chart->scope->host, phrase_range(chart->phrase, mismatch->start, mismatch->end),
                 "argument %u of '%s' must be of sort %s, but '%s' is of sort %s", mismatch->argument + 1,
                 notation_spelling(mismatch->symbol->notation), sorts_wanted(chart, mismatch),
                 quote_tokens(chart, mismatch->start, mismatch->end), chart_sort_name(chart, mismatch->sort));
}

/* The first token of the argument's own operator, or failing that its start. */
static size_t operator_position(const Chart *chart, const Clash *clash)
{
    Name first = NULL;
    EACH (part, clash->inner->notation->parts)
        if (!first)
            first = part;
    size_t depth = 0;
    for (size_t position = clash->start; position < clash->end; position++) {
        Name token = chart_token(chart, position);
        if (!depth && token == first)
            return position;
        depth = depth_after(depth, token, "(", ")");
    }
    return clash->start;
}

void explain_clash(const Chart *chart, const Clash *clash)
{
    report_error(chart->scope->host, phrase_place(chart->phrase, operator_position(chart, clash)),
                 "'%s' has precedence %d, but this argument of '%s' may have at most %d: put '%s' in parentheses",
                 notation_spelling(clash->inner->notation), clash->precedence,
                 notation_spelling(clash->outer->notation), clash->bound,
                 quote_tokens(chart, clash->start, clash->end));
}

static void explain_stop(const Chart *chart)
{
    const TramHost *host = chart->scope->host;
    size_t position = chart->furthest;
    Place place = phrase_place(chart->phrase, position);
    Name token = chart_token(chart, position);
    const Stop *stop = &chart->stop;
    const TokenUses *uses = token ? grammar_uses(chart->grammar, token) : NULL;
    const char *found = token ? format_string("found '%s'", token) : "the term ends here";
    if (stop->position != position || !position)
        report_error(host, place, "expected a term%s, but %s",
                     position ? format_string(" after '%s'", chart_token(chart, position - 1)) : "", found);
    else if (!stop->symbol && uses && uses->following.count && !spells(token, "="))
        report_error(host, place,
                     "'%s' cannot take the term before it, of sort %s: check its sorts, or add parentheses", token,
                     chart_sort_name(chart, stop->sort));
    else if (!stop->symbol)
        report_error(host, place, "expected an operator or %s after a term of sort %s, but %s",
                     stop->expected ? format_string("'%s'", stop->expected) : "the end",
                     chart_sort_name(chart, stop->sort), found);
    else
        report_error(host, place, "expected '%s', as in '%s', but %s", stop->expected,
                     notation_spelling(stop->symbol->notation), found);
}

/* Where a statement starts on the same line, or 0. */
static size_t hidden_statement(Chart *chart)
{
    for (size_t i = 1; i < chart->phrase->tokens.count; i++)
        if (is_one_of(chart_token(chart, i), "eq ceq cq trans ctrans op ops var vars red close") &&
            !is_one_of(chart_token(chart, i + 1), "(") && !chart_knows(chart, i))
            return i;
    return 0;
}

bool explain_elsewhere(Chart *chart)
{
    const Phrase *phrase = chart->phrase;
    size_t hidden = hidden_statement(chart);
    size_t start = phrase->run_on && (!hidden || phrase->run_on < hidden) ? phrase->run_on : hidden;
    if (start) {
        report_missing_period(chart->scope->host, phrase, start);
        return true;
    }
    EACH (token, phrase->tokens) {
        const char *colon = strchr(token.name, ':');
        if (module_has_lost(chart->scope->module, colon ? name_of(chart->scope->names, colon + 1) : token.name))
            return true;
    }
    return false;
}

void explain_failure(Chart *chart, const char *separators)
{
    const Phrase *phrase = chart->phrase;
    if (!chart->steps_left) {
        report_error(chart->scope->host, phrase_place(phrase, 0),
                     "this term can be grouped in too many ways: add parentheses");
        return;
    }
    EACH (token, phrase->tokens) {
        if (!(separators && is_one_of(token.name, separators)) && !chart_knows(chart, token_index)) {
            explain_unknown(chart, token_index);
            return;
        }
    }
    /* Each look takes as long as the call is, so only the nearest are tried. */
    for (size_t i = chart->furthest + 1, tries = CALL_REACH; i-- > 0 && tries--;)
        if (chart_token(chart, i) && explain_call(chart, i))
            return;
    if (chart->mismatch.symbol && chart->mismatch.end + 1 >= chart->furthest)
        explain_mismatch(chart, &chart->mismatch);
    else
        explain_stop(chart);
}

void warn_of_ambiguity(const Chart *chart, const Ambiguity *ambiguity)
{
    report_warning(chart->scope->host, phrase_place(chart->phrase, ambiguity->start),
                   "this term is ambiguous; taking the first reading");
    note_readings(chart, ambiguity);
}
