/* What follows `apply`: an action, `at` or `within`, and the subterm. */
#include "tram/syntax/obj3/obj3.h"

enum { POSITION_LIMIT = 1000 * 1000 * 1000 };

static bool ends_given(const Reader *reader, const Phrase *phrase, Name next)
{
    Reader ahead = *reader;
    reader_next(&ahead);
    bool another = spells(next, ",") && reader_sees(&ahead, "=") && !phrase_open_brackets(phrase);
    return another || is_one_of(next, "at within .");
}

/* `.3`, `.label` or `MODULE.label`, perhaps after a minus sign; then `with X = term, Y = term`. */
static void read_rule(Reader *reader, Word word, StepDraft *step)
{
    Names *names = reader->lexer.names;
    step->backwards = word.name[0] == '-';
    const char *start = word.name + step->backwards, *dot = strchr(start, '.');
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

static void read_action(Reader *reader, StepDraft *step)
{
    Word word = reader_name(reader, "'red', 'print' or an equation");
    if (is_one_of(word.name, "red reduce reduction")) {
        step->action = ACTION_REDUCE;
    } else if (spells(word.name, "print")) {
        step->action = ACTION_PRINT;
    } else if (spells(word.name, "retr")) {
        step->action = ACTION_DROP_RETRACT;
    } else if (spells(word.name, "-retr")) {
        step->action = ACTION_ADD_RETRACT;
        reader_expect(reader, "with");
        reader_expect(reader, "sort");
        step->sort = obj3_read_sort(reader, "a sort");
    } else {
        read_rule(reader, word, step);
    }
}

static size_t read_position(Reader *reader)
{
    return (size_t)read_number(reader, "a position", 1, POSITION_LIMIT);
}

static Pick read_pick(Reader *reader)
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
    } else if (!reader_accept(reader, "term") && !reader_accept(reader, "top")) {
        reader_expected(reader, "'term', or a part of it such as (1 2), [1 .. 2] or {1, 2}");
    }
    return pick;
}

const StepDraft *obj3_read_step(Reader *reader)
{
    StepDraft *step = NEW_ARRAY(StepDraft, 1);
    read_action(reader, step);
    step->within = reader_accept(reader, "within");
    if (!step->within && !reader_accept(reader, "at"))
        reader_expected(reader, "'at' or 'within'");
    do
        PUSH(step->picks, read_pick(reader));
    while (reader_accept(reader, "of"));
    reader_expect(reader, ".");
    return step;
}
