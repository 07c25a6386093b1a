/* Module expressions, parameters and views. */
#include "tram/support/collector.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/statement.h"

ParameterDrafts maude_read_parameters(Sentence *sentence)
{
    ParameterDrafts parameters = {0};
    if (!sentence_accept(sentence, "{"))
        return parameters;
    do {
        Word name = sentence_name(sentence, "a parameter");
        sentence_expect(sentence, "::");
        PUSH(parameters, (ParameterDraft){name, maude_read_expression(sentence)});
    } while (sentence_accept(sentence, ","));
    sentence_expect(sentence, "}");
    return parameters;
}

static SortMap read_sort_map(Sentence *sentence)
{
    Word from = sentence_sort(sentence, "a sort");
    sentence_expect(sentence, "to");
    return (SortMap){from, sentence_sort(sentence, "a sort")};
}

/* `f` or `f : A B -> C`, and the `to` after it. */
static OperatorMap read_mapped_operator(Sentence *sentence)
{
    OperatorMap map = {.from = sentence_phrase(sentence, "an operator", ": to")};
    if (sentence_accept(sentence, ":")) {
        while (sentence_peek(sentence, 0) && !sentence_accept(sentence, "-> ~>"))
            PUSH(map.from_selector.sorts, sentence_sort(sentence, "a sort or '->'"));
        PUSH(map.from_selector.sorts, sentence_sort(sentence, "the sort of the result"));
    }
    sentence_expect(sentence, "to");
    return map;
}

/* The new name may have commas and brackets of its own, so it ends only where something else plainly starts. */
static Phrase read_new_name(Sentence *sentence)
{
    Phrase name = {.source = sentence->phrase.source};
    size_t depth = 0;
    for (Name next; (next = sentence_peek(sentence, 0)); depth = depth_after(depth, next, "(", ")")) {
        Name after = sentence_peek(sentence, 1);
        if (!depth && (spells(next, ")") || (spells(next, ",") && is_one_of(after, "sort op label")) ||
                       (spells(next, "[") && is_one_of(after, "prec precedence gather format latex"))))
            break;
        PUSH(name.tokens, token_of_word(sentence_next(sentence)));
    }
    if (!name.tokens.count)
        sentence_expected(sentence, "a name");
    return name;
}

static void read_renamed_operator(Sentence *sentence, Maps *maps)
{
    Names *names = sentence->reader->lexer.names;
    OperatorMap map = read_mapped_operator(sentence);
    map.from = maude_operator_name(names, map.from);
    map.to = maude_operator_name(names, read_new_name(sentence));
    reader_declare_phrase(sentence->reader, &map.to);
    OperatorDraft draft = {.attributes.precedence = -1};
    if (sentence_accept(sentence, "["))
        maude_read_attributes(sentence, &draft);
    map.syntax = duplicate(&draft.attributes, sizeof draft.attributes);
    PUSH(maps->operators, map);
}

static Maps read_renaming(Sentence *sentence)
{
    Maps maps = {0};
    sentence_expect(sentence, "(");
    do {
        if (sentence_accept(sentence, "sort"))
            PUSH(maps.sorts, read_sort_map(sentence));
        else if (sentence_accept(sentence, "op"))
            read_renamed_operator(sentence, &maps);
        else if (sentence_accept(sentence, "label"))
            PUSH(maps.labels, read_sort_map(sentence));
        else
            sentence_expected(sentence, "'sort', 'op' or 'label'");
    } while (sentence_accept(sentence, ","));
    sentence_expect(sentence, ")");
    return maps;
}

/* A name with its arguments and renamings. A view in an argument is written in the same way. */
static const ModuleExpression *read_operand(Sentence *sentence)
{
    stack_check();
    const ModuleExpression *operand;
    if (sentence_accept(sentence, "(")) {
        operand = maude_read_expression(sentence);
        sentence_expect(sentence, ")");
    } else {
        operand = NEW(ModuleExpression, EXPRESSION_NAME, .word = sentence_name(sentence, "a module or a view"));
    }
    while (is_one_of(sentence_peek(sentence, 0), "{ *")) {
        ModuleExpression *compound =
            NEW(ModuleExpression, EXPRESSION_INSTANCE, sentence_next(sentence), .left = operand);
        operand = compound;
        if (spells(compound->word.name, "*")) {
            compound->kind = EXPRESSION_RENAMING;
            compound->renaming = read_renaming(sentence);
            continue;
        }
        do {
            Place place = phrase_place(&sentence->phrase, sentence->position);
            PUSH(compound->arguments, (Argument){.view = {place, .target = read_operand(sentence)}});
        } while (sentence_accept(sentence, ","));
        sentence_expect(sentence, "}");
    }
    return operand;
}

const ModuleExpression *maude_read_expression(Sentence *sentence)
{
    const ModuleExpression *sum = read_operand(sentence);
    while (is_one_of(sentence_peek(sentence, 0), "+")) {
        Word plus = sentence_next(sentence);
        sum = NEW(ModuleExpression, EXPRESSION_SUM, plus, sum, .right = read_operand(sentence));
    }
    return sum;
}

static void read_view_variables(Sentence *sentence, Maps *maps)
{
    Words names = {0};
    while (sentence_until(sentence, ":"))
        PUSH(names, sentence_next(sentence));
    Word sort = sentence_sort(sentence, "a sort");
    EACH (name, names)
        PUSH(maps->variables, (VariableDraft){name, sort});
}

static void read_view_operator(Sentence *sentence, Maps *maps)
{
    Names *names = sentence->reader->lexer.names;
    OperatorMap map = read_mapped_operator(sentence);
    bool to_term = sentence_peek(sentence, 1) && sentence_accept(sentence, "term");
    map.to = sentence_phrase(sentence, "an operator or a term", "");
    if (!to_term) {
        map.from = maude_operator_name(names, map.from);
        map.to = maude_operator_name(names, map.to);
    }
    PUSH(maps->operators, map);
}

void maude_read_view(Reader *reader, Command *command)
{
    ViewDraft *view = &command->view;
    Sentence heading = sentence_read(reader, ENDING_IS);
    command->name = sentence_name(&heading, "the view's name");
    view->place = command->name.place;
    view->parameters = maude_read_parameters(&heading);
    sentence_expect(&heading, "from");
    view->theory = maude_read_expression(&heading);
    sentence_expect(&heading, "to");
    view->target = maude_read_expression(&heading);
    if (sentence_peek(&heading, 0))
        sentence_expected(&heading, "'is'");
    while (reader_until(reader, "endv")) {
        if (!is_one_of(reader_peek(reader).name, "sort op var vars"))
            reader_expected(reader, "'sort', 'op', 'var' or 'endv'");
        Name keyword = reader_statement(reader).name;
        Sentence sentence = sentence_read(reader, ENDING_STATEMENT);
        if (is_one_of(keyword, "sort"))
            PUSH(view->maps.sorts, read_sort_map(&sentence));
        else if (is_one_of(keyword, "op"))
            read_view_operator(&sentence, &view->maps);
        else
            read_view_variables(&sentence, &view->maps);
        sentence_expect_end(&sentence);
    }
    view->text = (Place){view->place.source, view->place.offset, reader->lexer.offset};
}
