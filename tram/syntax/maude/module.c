/* Modules, and every statement in them but the declarations of operators. */
#include "tram/support/spelling.h"
#include "tram/syntax/idiom.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/statement.h"

#define AXIOM_ATTRIBUTES "owise otherwise nonexec label metadata print variant narrowing"

static void read_sorts(Sentence *sentence, ModuleDraft *module)
{
    do
        PUSH(module->sorts, (SortDraft){.name = sentence_sort(sentence, "a sort")});
    while (sentence_peek(sentence, 0) && sentence->position != sentence->phrase.run_on);
}

/* A chain such as `A B < C < D` puts each group below the next. */
static void read_subsorts(Sentence *sentence, ModuleDraft *module)
{
    Words lower = {0};
    do {
        Words group = {0};
        do {
            PUSH(group, sentence_sort(sentence, "a sort"));
            EACH (below, lower)
                PUSH(module->subsorts, (SubsortDraft){below, LAST(group)});
        } while (sentence_peek(sentence, 0) && !spells(sentence_peek(sentence, 0), "<") &&
                 sentence->position != sentence->phrase.run_on);
        if (!lower.count && !is_one_of(sentence_peek(sentence, 0), "<"))
            sentence_expected(sentence, "'<'");
        lower = group;
    } while (sentence_accept(sentence, "<"));
}

static void read_variables(Sentence *sentence, ModuleDraft *module)
{
    Words names = {0};
    do
        PUSH(names, names.count ? sentence_next(sentence) : sentence_name(sentence, "a variable's name"));
    while (sentence_until(sentence, ":"));
    Word sort = sentence_sort(sentence, "a sort");
    EACH (name, names) {
        reader_declare(sentence->reader, name.name);
        PUSH(module->clauses, (Clause){CLAUSE_VARIABLE, name, .sort = sort});
    }
}

static void read_import(Sentence *sentence, ModuleDraft *module)
{
    PUSH(module->imports, maude_read_expression(sentence));
}

/* Where the attributes of an axiom open, or 0. A term may end in brackets too, but with none of these words first. */
static size_t find_attributes(const Phrase *axiom)
{
    const Token *tokens = axiom->tokens.items;
    size_t count = axiom->tokens.count, opening = count, depth = 0;
    if (!count || !spells(tokens[count - 1].name, "]"))
        return 0;
    do
        depth = depth_after(depth, tokens[--opening].name, "]", "[");
    while (depth && opening);
    if (depth)
        return 0;
    /* Alone in brackets, a word that needs a value is a term. */
    Name first = tokens[opening + 1].name;
    bool lacks_value = opening + 3 == count && is_one_of(first, "label metadata");
    return is_one_of(first, AXIOM_ATTRIBUTES) && !lacks_value ? opening : 0;
}

static const Name *read_printed(Sentence *sentence)
{
    Phrase phrase = sentence_phrase(sentence, "what to print", AXIOM_ATTRIBUTES " ]");
    Name *printed = NEW_ARRAY(Name, phrase.tokens.count);
    for (size_t i = 1; i < phrase.tokens.count; i++)
        printed[i - 1] = phrase.tokens.items[i].name;
    return printed;
}

/* The last two matter only to commands that tram lacks. */
static void read_axiom_attributes(Sentence *sentence, Clause *clause)
{
    while (sentence_until(sentence, "]")) {
        if (!clause->transition && !clause->membership && sentence_accept(sentence, "owise otherwise"))
            clause->otherwise = true;
        else if (sentence_accept(sentence, "nonexec"))
            clause->executable = false;
        else if (sentence_accept(sentence, "label"))
            clause->name = sentence_name(sentence, "a label");
        else if (sentence_accept(sentence, "metadata"))
            sentence_name(sentence, "a string");
        else if (is_one_of(sentence_peek(sentence, 0), "print"))
            clause->printed = read_printed(sentence);
        else if (!sentence_accept(sentence, "variant narrowing"))
            sentence_expected(sentence, "an attribute of this statement");
    }
}

static void read_axiom(Sentence *sentence, ModuleDraft *module)
{
    Word keyword = sentence->phrase.statement;
    Clause clause = {CLAUSE_AXIOM, .conditional = keyword.name[0] == 'c', .executable = true, .place = keyword.place};
    clause.transition = is_one_of(keyword.name, "rl crl");
    clause.place.end = sentence->reader->lexer.offset;
    clause.membership = is_one_of(keyword.name, "mb cmb");
    size_t attributes = find_attributes(&sentence->phrase);
    if (attributes) {
        read_axiom_attributes(&(Sentence){sentence->reader, sentence->phrase, attributes + 1}, &clause);
        sentence->phrase.end = sentence->phrase.tokens.items[attributes].offset;
        sentence->phrase.tokens.count = attributes;
    }
    if (is_one_of(sentence_peek(sentence, 0), "[") && is_one_of(sentence_peek(sentence, 2), "]") &&
        is_one_of(sentence_peek(sentence, 3), ":")) {
        clause.name = word_of_token(keyword.place.source, sentence->phrase.tokens.items[1]);
        sentence->position = 4;
    }
    clause.phrase = sentence_phrase(sentence, "a term", "");
    PUSH(module->clauses, clause);
}

static const struct {
    const char *keywords;
    Ending ending;
    void (*read)(Sentence *sentence, ModuleDraft *module);
} statements[] = {
    {"eq ceq cq rl crl mb cmb", ENDING_STATEMENT, read_axiom},
    {"var vars", ENDING_PERIOD, read_variables},
    {"sort sorts", ENDING_PERIOD, read_sorts},
    {"subsort subsorts", ENDING_PERIOD, read_subsorts},
    {MAUDE_IMPORTS, ENDING_PERIOD, read_import},
};

bool maude_read_declaration(Reader *reader, Word keyword, ModuleDraft *module)
{
    reader->statement = keyword;
    for (size_t i = 0; i < LENGTH(statements); i++) {
        if (is_one_of(keyword.name, statements[i].keywords)) {
            Sentence sentence = sentence_read(reader, statements[i].ending);
            statements[i].read(&sentence, module);
            sentence_expect_end(&sentence);
            return true;
        }
    }
    if (is_one_of(keyword.name, "op ops msg msgs"))
        maude_read_operators(reader, keyword, module);
    else if (spells(keyword.name, "builtin-sort") && keyword.place.source->standard)
        read_builtin_sort(reader, module);
    else
        return false;
    return true;
}

bool maude_recover(Reader *reader)
{
    bool recovers = reader->failed && reader->recovers && !reader->starved && !reader->lexer.error;
    reader->failed &= !recovers;
    return recovers;
}

static void refuse(Reader *reader, Word keyword, const char *closer)
{
    Speller speller = {.word = keyword.name};
    speller_offer_list(&speller, MAUDE_STATEMENTS);
    if (!maude_refuses(reader, keyword))
        reader_fail(reader, keyword.place, "expected a statement or '%s', but found '%s'%s", closer, keyword.name,
                    speller_advice(&speller));
    if (!maude_recover(reader))
        return;
    for (Name next; (next = reader_peek(reader).name) && !is_one_of(next, MAUDE_STATEMENTS " " MAUDE_CLOSERS);)
        reader_next(reader);
}

static const char *closer_of(Name keyword)
{
    if (is_one_of(keyword, "fth th"))
        return format_string("end%s", keyword);
    return spells(keyword, "fmod") ? "endfm" : "endm";
}

ModuleDraft maude_read_module(Reader *reader, Word keyword)
{
    const char *closer = closer_of(keyword.name);
    Sentence heading = sentence_read(reader, ENDING_IS);
    ModuleDraft module = {.name = sentence_name(&heading, "the module's name"), .keyword = keyword.name};
    module.parameters = maude_read_parameters(&heading);
    if (sentence_peek(&heading, 0))
        sentence_expected(&heading, "'is'");
    module.lost_import = maude_recover(reader);
    while (!reader->failed && !is_one_of(reader_peek(reader).name, MAUDE_CLOSERS)) {
        ModuleDraft before = module;
        Word word = reader_statement(reader);
        if (!word.name)
            reader_fail(reader, word.place, "the text ends here, but %s has no '%s'", module.name.name, closer);
        else if (!spells(word.name, ".") && !maude_read_declaration(reader, word, &module))
            refuse(reader, word, closer);
        if (maude_recover(reader))
            module = before;
    }
    Word end = reader_next(reader);
    if (end.name && !spells(end.name, closer))
        report_warning(reader->host, end.place, "a module that starts with '%s' ends with '%s'", keyword.name, closer);
    module.text = (Place){keyword.place.source, keyword.place.offset, end.place.end};
    return module;
}
