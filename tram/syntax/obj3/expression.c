/* Module expressions: names, instances, renamings and sums, and the views in them. */
#include "tram/support/collector.h"
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/statement.h"

#define VIEW_ENDS "endv endview weiv"

static Phrase part_of(Phrase phrase, size_t start, size_t end)
{
    Phrase part = {phrase.source, .end = phrase_place(&phrase, end).offset};
    for (size_t i = start; i < end; i++)
        PUSH(part.tokens, phrase.tokens.items[i]);
    return part;
}

static Word word_at(const Phrase *phrase, size_t index)
{
    return (Word){phrase->tokens.items[index].name, phrase_place(phrase, index)};
}

/* `name : A B -> C` */
static Phrase take_sorts(Phrase phrase, Selector *selector)
{
    size_t count = phrase.tokens.count;
    if (count < 4 || !spells(phrase.tokens.items[count - 2].name, "->"))
        return phrase;
    size_t colon = count - 3;
    while (colon && !spells(phrase.tokens.items[colon].name, ":"))
        colon--;
    for (size_t i = colon + 1; colon && i < count; i++)
        if (i != count - 2)
            PUSH(selector->sorts, word_at(&phrase, i));
    return colon ? part_of(phrase, 0, colon) : phrase;
}

/* Moves what tells an operator from its namesakes, as in `(_+_ : Nat Nat -> Nat).NAT`, into `selector`. */
static Phrase take_selector(Phrase phrase, Selector *selector)
{
    Phrase bare = phrase_unwrapped(phrase);
    size_t count = bare.tokens.count;
    Name last = count > 3 ? bare.tokens.items[count - 1].name : "";
    if (last[0] == '.' && last[1]) {
        Phrase inner = phrase_unwrapped(part_of(bare, 0, count - 1));
        if (inner.tokens.count < count - 1) {
            selector->qualifier = (Word){last + 1, phrase_place(&bare, count - 1)};
            phrase = part_of(bare, 0, count - 1);
            bare = inner;
        }
    }
    bare = take_sorts(bare, selector);
    return selector->sorts.count ? bare : phrase;
}

static Word read_sort_reference(Reader *reader)
{
    bool enclosed = reader_accept(reader, "(");
    Word sort = obj3_read_sort(reader, "a sort");
    if (enclosed)
        reader_expect(reader, ")");
    return sort;
}

static bool ends_source(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return phrase->tokens.count && spells(next, "to");
}

/* A comma may be part of the name, as in `_,_`, so what comes after it decides. */
static bool ends_new_name(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)phrase;
    return spells(next, ")") || (spells(next, ",") && is_one_of(reader_peek(reader).name, "sort op"));
}

static bool ends_image(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader, (void)phrase;
    return is_one_of(next, ". " VIEW_ENDS);
}

/* Returns false, having read nothing, if no map is next. */
static bool read_map(Reader *reader, Maps *maps, PhraseEnd *ends)
{
    if (reader_accept(reader, "sort")) {
        Word from = read_sort_reference(reader);
        reader_expect(reader, "to");
        PUSH(maps->sorts, (SortMap){from, read_sort_reference(reader)});
        return true;
    }
    if (!reader_accept(reader, "op"))
        return false;
    OperatorMap map = {0};
    map.from = take_selector(reader_phrase(reader, ends_source), &map.from_selector);
    reader_expect(reader, "to");
    map.to = take_selector(reader_phrase(reader, ends), &map.to_selector);
    if (!map.to.tokens.count)
        reader_expected(reader, "an operator");
    PUSH(maps->operators, map);
    reader_declare_phrase(reader, &map.to);
    return true;
}

static Maps read_renaming(Reader *reader)
{
    Maps maps = {0};
    reader_expect(reader, "(");
    do
        if (!read_map(reader, &maps, ends_new_name))
            reader_expected(reader, "'sort' or 'op'");
    while (reader_accept(reader, ","));
    reader_expect(reader, ")");
    return maps;
}

static void read_view_element(Reader *reader, Maps *maps)
{
    reader->statement = reader_peek(reader);
    if (reader_accept(reader, "var") || reader_accept(reader, "vars")) {
        Words names = read_variable_names(reader);
        Word sort = obj3_read_sort(reader, "a sort");
        EACH (name, names)
            PUSH(maps->variables, (VariableDraft){name, sort});
    } else if (!read_map(reader, maps, ends_image)) {
        reader_expected(reader, "'sort', 'op', 'var' or 'endv'");
    }
    if (!is_one_of(reader_peek(reader).name, VIEW_ENDS))
        reader_expect(reader, ".");
}

ViewDraft obj3_read_view(Reader *reader)
{
    ViewDraft view = {.place = reader_peek(reader).place, .may_be_shorthand = true};
    if (reader_accept(reader, "of")) {
        view.target = obj3_read_expression(reader);
        reader_expect(reader, "as");
        view.theory = obj3_read_expression(reader);
    } else {
        if (reader_accept(reader, "from"))
            view.theory = obj3_read_expression(reader);
        reader_expect(reader, "to");
        view.target = obj3_read_expression(reader);
    }
    reader_expect(reader, "is");
    while (!reader->failed && !is_one_of(reader_peek(reader).name, VIEW_ENDS))
        read_view_element(reader, &view.maps);
    reader_next(reader);
    return view;
}

static Name next_ahead(Lexer *ahead)
{
    lexer_skip_comments(ahead, NULL);
    return lexer_next(ahead).name;
}

/* Whether the next argument can only be an operator. A plain name is left for the evaluator to find. */
static bool sees_operator(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    Name first = next_ahead(&ahead);
    while (is_one_of(first, "("))
        first = next_ahead(&ahead);
    if (!first || strchr(first, '_') || is_one_of(first, "[ {"))
        return first;
    Name second = next_ahead(&ahead), third = next_ahead(&ahead);
    return is_one_of(second, ":") || (is_one_of(second, ")") && third && third[0] == '.' && third[1]);
}

static bool ends_argument(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return is_one_of(next, ", ] .") && !phrase_open_brackets(phrase);
}

/* The qualifier is one token, but here it may be a whole expression, so it is read again as one. */
static const ModuleExpression *read_qualifier(Reader *reader, Word qualifier)
{
    if (qualifier.name[0] != '(')
        return NEW(ModuleExpression, EXPRESSION_NAME,
                   .word = {name_of(reader->lexer.names, qualifier.name), qualifier.place});
    size_t offset = reader->lexer.offset;
    reader->lexer.offset = qualifier.place.offset + strlen(".(");
    const ModuleExpression *expression = obj3_read_expression(reader);
    reader_expect(reader, ")");
    reader->lexer.offset = offset;
    return expression;
}

static ViewDraft read_argument(Reader *reader)
{
    ViewDraft view = {.place = reader_peek(reader).place, .may_be_shorthand = true};
    if (reader_accept(reader, "view"))
        return obj3_read_view(reader);
    if (reader_accept(reader, "sort")) {
        view.sort = read_sort_reference(reader);
    } else if (reader_accept(reader, "op") || sees_operator(reader)) {
        view.operation = take_selector(reader_phrase(reader, ends_argument), &view.selector);
        if (!view.operation.tokens.count)
            reader_expected(reader, "an operator");
        if (view.selector.qualifier.name)
            view.target = read_qualifier(reader, view.selector.qualifier);
    } else {
        view.target = obj3_read_expression(reader);
    }
    return view;
}

static const ModuleExpression *read_operand(Reader *reader)
{
    stack_check();
    const ModuleExpression *operand;
    if (reader_accept(reader, "(")) {
        operand = obj3_read_named_expression(reader);
        reader_expect(reader, ")");
    } else {
        Word name = reader_name(reader, "a module");
        if (*name.name && name.name[strlen(name.name) - 1] == '.')
            reader_fail(reader, name.place, "a final period needs a space before it");
        operand = NEW(ModuleExpression, EXPRESSION_NAME, .word = name);
    }
    for (;;) {
        if (reader_sees(reader, "*")) {
            Word star = reader_next(reader);
            operand = NEW(ModuleExpression, EXPRESSION_RENAMING, star, operand, .renaming = read_renaming(reader));
        } else if (reader_sees(reader, "[")) {
            ModuleExpression *instance =
                NEW(ModuleExpression, EXPRESSION_INSTANCE, reader_next(reader), .left = operand);
            do
                PUSH(instance->arguments, (Argument){.view = read_argument(reader)});
            while (reader_accept(reader, ","));
            reader_expect(reader, "]");
            operand = instance;
        } else {
            return operand;
        }
    }
}

const ModuleExpression *obj3_read_expression(Reader *reader)
{
    return read_sum(reader, read_operand);
}

const ModuleExpression *obj3_read_named_expression(Reader *reader)
{
    const ModuleExpression *expression = obj3_read_expression(reader);
    if (expression->kind != EXPRESSION_NAME || !reader_accept(reader, "is"))
        return expression;
    return NEW(ModuleExpression, EXPRESSION_NAMING, expression->word, .left = obj3_read_expression(reader));
}
