/* What follows each of CITP's keywords. */
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/citp_draft.h"
#include "tram/syntax/statement.h"

static void read_axiom(Reader *reader, CitpDraft *draft)
{
    ModuleDraft module = {0};
    Word keyword = reader_statement(reader);
    if (keyword.name && cafeobj_read_axiom(reader, keyword, &module))
        PUSH(draft->axioms, module.clauses.items[0]);
    else
        reader_fail(reader, keyword.place, "'%s' needs an equation or a transition here", draft->keyword.name);
    reader->statement = draft->keyword;
}

static void read_axioms(Reader *reader, CitpDraft *draft)
{
    reader_expect(reader, "{");
    do
        read_axiom(reader, draft);
    while (reader_until(reader, "}"));
}

static void read_list(Reader *reader, CitpDraft *draft, const char *what)
{
    reader_expect(reader, "(");
    while (reader_until(reader, ")"))
        if (!reader_accept(reader, ","))
            PUSH(draft->words, reader_name(reader, what));
}

static void read_tactics(Reader *reader, CitpDraft *draft)
{
    if (reader_accept(reader, "to"))
        draft->name = reader_name(reader, "the name of a goal");
    read_list(reader, draft, "a tactic or ')'");
}

static Phrases read_terms(Reader *reader, Phrases terms)
{
    reader_expect(reader, "(");
    while (reader_until(reader, ")"))
        PUSH(terms, reader_sentence(reader));
    return terms;
}

static void read_induction(Reader *reader, CitpDraft *draft)
{
    bool has_scheme = reader_accept(reader, "{");
    reader_expect(reader, "on");
    read_list(reader, draft, "a variable or ')'");
    if (!has_scheme)
        return;
    draft->kind = CITP_SCHEME;
    while (reader_until(reader, "}")) {
        if (reader_accept(reader, "base") || reader_accept(reader, "step"))
            draft->terms = read_terms(reader, draft->terms);
        else if (reader_accept(reader, "hypo") || reader_accept(reader, "hypothesis"))
            read_terms(reader, (Phrases){0});
        else
            reader_expected(reader, "'base', 'step' or '}'");
    }
}

static void read_split(Reader *reader, CitpDraft *draft)
{
    draft->as_written = strchr(draft->keyword.name, '-');
    if (draft->kind == CITP_CASES || !reader_accept(reader, "[")) {
        read_axioms(reader, draft);
        return;
    }
    draft->kind = CITP_CONSTRUCTORS;
    PUSH(draft->terms, reader_sentence(reader));
    reader_expect(reader, "]");
}

/* `[LABEL]`, or an axiom in parentheses or braces. */
static void read_lemma(Reader *reader, CitpDraft *draft)
{
    if (reader_accept(reader, "[")) {
        PUSH(draft->axioms, (Clause){CLAUSE_AXIOM, .name = reader_name(reader, "a label")});
        reader_expect(reader, "]");
    } else if (is_one_of(reader_peek(reader).name, "( {")) {
        const char *closer = spells(reader_next(reader).name, "(") ? ")" : "}";
        read_axiom(reader, draft);
        reader_expect(reader, closer);
    } else {
        reader_expected(reader, "a label in brackets, or an axiom in parentheses");
    }
}

static bool ends_value(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return is_one_of(next, "; }") && !phrase_open_brackets(phrase);
}

static void read_instance(Reader *reader, CitpDraft *draft)
{
    if (reader_accept(reader, "as"))
        draft->name = reader_name(reader, "a label");
    read_lemma(reader, draft);
    if (!reader_accept(reader, "by"))
        return;
    reader_expect(reader, "{");
    while (reader_until(reader, "}")) {
        Word variable = reader_name(reader, "a variable or '}'");
        reader_expect(reader, "<-");
        PUSH(draft->givens, (Given){variable, reader_phrase(reader, ends_value)});
        if (!LAST(draft->givens).value.tokens.count)
            reader_expected(reader, "a term");
        reader_accept(reader, ";");
    }
}

static void read_definition(Reader *reader, CitpDraft *draft)
{
    draft->name = reader_name(reader, "a name");
    reader_expect(reader, "=");
    if (reader_sees(reader, "(")) {
        CitpDraft *list = NEW(CitpDraft, CITP_APPLY, .keyword = draft->keyword);
        read_tactics(reader, list);
        draft->definition = list;
    } else if (is_one_of(reader_peek(reader).name, ":csp :csp- :ctf :ctf- :init :init! :imp :imply :ind")) {
        draft->definition = cafeobj_read_citp(reader, reader_next(reader));
    } else {
        reader_expected(reader, "':csp', ':ctf', ':init' or a list of tactics");
    }
    if (draft->definition && draft->definition->kind == CITP_INDUCTION_ON)
        reader_fail(reader, draft->definition->keyword.place, "only ':ind { ... }' is a tactic that can be named");
}

static void read_selection(Reader *reader, CitpDraft *draft)
{
    bool enclosed = reader_accept(reader, "(");
    if (!reader_accept(reader, "."))
        draft->name = reader_name(reader, "the name of a goal, or '.'");
    if (enclosed)
        reader_expect(reader, ")");
}

static void read_roll(Reader *reader, CitpDraft *draft)
{
    (void)draft;
    reader_expect(reader, "back");
}

static bool ends_operator(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return spells(next, ")") || (spells(next, ",") && !phrase_open_brackets(phrase));
}

static void read_order(Reader *reader, CitpDraft *draft)
{
    reader_expect(reader, "(");
    do {
        Phrase name = reader_phrase(reader, ends_operator);
        if (name.tokens.count)
            PUSH(draft->words, (Word){phrase_notation(reader->lexer.names, name).name, phrase_place(&name, 0)});
        else
            reader_expected(reader, "an operator or '*'");
    } while (reader_accept(reader, ","));
    reader_expect(reader, ")");
}

/* `(LABEL ...)`, or `[LABEL] {ATTRIBUTES}`. */
static void read_proved(Reader *reader, CitpDraft *draft)
{
    if (!reader_accept(reader, "[")) {
        read_list(reader, draft, "a label or ')'");
        return;
    }
    PUSH(draft->words, reader_name(reader, "a label"));
    reader_expect(reader, "]");
    OperatorDraft *operation = NEW(OperatorDraft, .attributes.precedence = -1, .place = reader_peek(reader).place);
    reader_expect(reader, "{");
    cafeobj_read_attributes(reader, operation);
    draft->operation = operation;
}

static void read_embedding(Reader *reader, CitpDraft *draft)
{
    read_proved(reader, draft);
    draft->adds_to_module = reader_accept(reader, "into");
    if (!draft->adds_to_module && !reader_accept(reader, "as"))
        reader_expected(reader, "'as' or 'into'");
    draft->name = reader_name(reader, "the name of a module");
}

static void read_theory(Reader *reader, CitpDraft *draft)
{
    ModuleDraft module = {0};
    cafeobj_read_operators(reader, draft->keyword, &module);
    draft->operation = module.operators.items;
}

static void read_pair(Reader *reader, CitpDraft *draft)
{
    read_lemma(reader, draft);
    reader_expect(reader, "><");
    read_lemma(reader, draft);
}

static void read_direction(Reader *reader, CitpDraft *draft)
{
    draft->backwards = spells(draft->keyword.name, ":backward");
    if (draft->backwards && !is_one_of(reader_peek(reader).name, "equation rule"))
        reader_expected(reader, "'equation' or 'rule'");
    Name what = draft->backwards ? reader_next(reader).name : draft->keyword.name;
    draft->transition = is_one_of(what, "rule :rule");
}

/* `:spoiler on` means `:set(spoiler, on)`. */
static void read_switch(Reader *reader, CitpDraft *draft)
{
    Word keyword = draft->keyword;
    if (spells(keyword.name, ":set")) {
        read_list(reader, draft, "a switch, its value or ')'");
        return;
    }
    PUSH(draft->words, (Word){spells(keyword.name, ":normalize") ? "normalize-lhs" : keyword.name + 1, keyword.place});
    PUSH(draft->words,
         reader_accept(reader, ".") ? (Word){"show", keyword.place} : reader_name(reader, "'on' or 'off'"));
}

static void read_report(Reader *reader, CitpDraft *draft)
{
    draft->words = cafeobj_read_line(reader, "");
}

static void read_reduction(Reader *reader, CitpDraft *draft)
{
    if (reader_accept(reader, "in")) {
        draft->name = reader_name(reader, "the name of a goal");
        reader_expect(reader, ":");
    }
    PUSH(draft->terms, reader_sentence(reader));
}

static const struct {
    const char *keywords;
    CitpKind kind;
    void (*read)(Reader *reader, CitpDraft *draft);
} forms[] = {
    {":goal", CITP_GOAL, read_axioms},
    {":apply", CITP_APPLY, read_tactics},
    {":auto", CITP_AUTO, NULL},
    {":ind", CITP_INDUCTION_ON, read_induction},
    {":csp :csp-", CITP_CASES, read_split},
    {":ctf :ctf-", CITP_TRUE_FALSE, read_split},
    {":init :init!", CITP_INSTANCE, read_instance},
    {":imp :imply", CITP_IMPLY, read_instance},
    {":def :define", CITP_DEFINE, read_definition},
    {":select :sel", CITP_SELECT, read_selection},
    {":roll", CITP_ROLL_BACK, read_roll},
    {":order :ord", CITP_ORDER, read_order},
    {":use", CITP_USE, read_proved},
    {":embed", CITP_EMBED, read_embedding},
    {":theory", CITP_THEORY, read_theory},
    {":cp", CITP_PAIR, read_pair},
    {":equation :rule :backward", CITP_ASSUME_PAIR, read_direction},
    {":set :spoiler :verbose :normalize", CITP_SET, read_switch},
    {":reset", CITP_RESET, NULL},
    {":show :sh :describe :desc", CITP_SHOW, read_report},
    {":red :reduce :exec :execute :bred :breduce", CITP_REDUCE, read_reduction},
};

const CitpDraft *cafeobj_read_citp(Reader *reader, Word keyword)
{
    for (size_t i = 0; i < LENGTH(forms); i++) {
        if (!is_one_of(keyword.name, forms[i].keywords))
            continue;
        CitpDraft *draft = NEW(CitpDraft, forms[i].kind, .keyword = keyword);
        if (forms[i].read)
            forms[i].read(reader, draft);
        return draft;
    }
    return NULL;
}
