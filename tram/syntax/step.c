/* What follows `apply`: an action, `at` or `within`, and the subterm. */
#include "tram/syntax/step_draft.h"

#include "tram/syntax/idiom.h"

enum { POSITION_LIMIT = 1000 * 1000 * 1000 };

static bool ends_given(const Reader *reader, const Phrase *phrase, Name next)
{
    Reader ahead = *reader;
    reader_next(&ahead);
    bool another = spells(next, ",") && reader_sees(&ahead, "=") && !phrase_open_brackets(phrase);
    return another || is_one_of(next, "at within .");
}

/* `.3`, `.label` or `MODULE.label`, perhaps after a sign; then `with X = term, Y = term`. */
static void read_rule(Reader *reader, Word word, StepDraft *step)
{
    Names *names = reader->lexer.names;
    step->backwards = word.name[0] == '-';
    const char *start = word.name + (step->backwards || word.name[0] == '+'), *dot = strchr(start, '.');
    if (!dot || !dot[1]) {
        reader_fail(reader, word.place, "expected 'red', 'print' or an equation such as '.1' or '-M.label'");
        return;
    }
    step->rule = (Word){name_of(names, dot + 1), word.place};
    if (dot > start)
        step->module = (Word){name_of_bytes(names, start, (size_t)(dot - start)), word.place};
    for (const char *joiner = "with"; reader_accept(reader, joiner); joiner = ",") {
        Word variable = reader_name(reader, "a variable");
        reader_expect(reader, "=");
        PUSH(step->givens, (Given){variable, reader_phrase(reader, ends_given)});
    }
}

static void read_action(Reader *reader, StepDraft *step, SortReader *read_sort)
{
    Word word = reader_name(reader, "'red', 'print' or an equation");
    if (is_one_of(word.name, "red reduce reduction")) {
        step->action = ACTION_REDUCE;
    } else if (!read_sort && is_one_of(word.name, "exec execute bred breduce")) {
        step->action = ACTION_REDUCE;
        step->executes = word.name[0] == 'e';
        step->behavioural = !step->executes;
    } else if (spells(word.name, "print")) {
        step->action = ACTION_PRINT;
    } else if (read_sort && spells(word.name, "retr")) {
        step->action = ACTION_DROP_RETRACT;
    } else if (read_sort && spells(word.name, "-retr")) {
        step->action = ACTION_ADD_RETRACT;
        reader_expect(reader, "with");
        reader_expect(reader, "sort");
        step->sort = read_sort(reader, "a sort");
    } else {
        read_rule(reader, word, step);
    }
}

static size_t read_position(Reader *reader)
{
    return (size_t)read_number(reader, "a position", 1, POSITION_LIMIT);
}

static Pick read_pick(Reader *reader, bool has_choice)
{
    Pick pick = {PICK_PATH, .place = reader_peek(reader).place};
    if (reader_accept(reader, "(")) {
        while (reader_until(reader, ")"))
            PUSH(pick.numbers, read_position(reader));
    } else if (reader_accept(reader, "[")) {
        pick.kind = PICK_RUN;
        PUSH(pick.numbers, read_position(reader));
        PUSH(pick.numbers, reader_accept(reader, "..") ? read_position(reader) : LAST(pick.numbers));
        reader_expect(reader, "]");
    } else if (reader_accept(reader, "{")) {
        pick.kind = PICK_SET;
        do
            PUSH(pick.numbers, read_position(reader));
        while (reader_accept(reader, ","));
        reader_expect(reader, "}");
    } else if (has_choice && reader_accept(reader, "subterm")) {
        pick.kind = PICK_CHOSEN;
    } else if (!reader_accept(reader, "term") && !reader_accept(reader, "top")) {
        reader_expected(reader, "'term', or a part of it such as (1 2), [1 .. 2] or {1, 2}");
    }
    return pick;
}

static void read_picks(Reader *reader, StepDraft *step, bool has_choice)
{
    do
        PUSH(step->picks, read_pick(reader, has_choice));
    while (reader_accept(reader, "of"));
    reader_expect(reader, ".");
}

/* It goes on down from the last choice, unless it starts from `term`, `top` or `subterm` itself. */
const StepDraft *read_choice(Reader *reader)
{
    StepDraft *step = NEW(StepDraft, .action = ACTION_CHOOSE);
    read_picks(reader, step, true);
    Pick outermost = LAST(step->picks);
    if (outermost.numbers.count)
        PUSH(step->picks, (Pick){PICK_CHOSEN, .place = outermost.place});
    return step;
}

const StepDraft *read_step(Reader *reader, SortReader *read_sort)
{
    StepDraft *step = NEW_ARRAY(StepDraft, 1);
    read_action(reader, step, read_sort);
    step->within = reader_accept(reader, "within");
    if (!step->within && !reader_accept(reader, "at"))
        reader_expected(reader, "'at' or 'within'");
    read_picks(reader, step, !read_sort);
    return step;
}
