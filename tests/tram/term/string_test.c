#include "tram/term/string.h"

#include "tests/fixture/random.h"
#include "tests/fixture/stack.h"

#include <unistr.h>

/* A string beside a plain copy of what it should hold. */
typedef struct {
    Term string;
    Text bytes;
} Model;

static size_t plain_offset(const Text *text, size_t index)
{
    size_t offset = 0;
    for (ucs4_t code; index && offset < text->length; index--)
        offset += (size_t)u8_mbtouc(&code, (const uint8_t *)text->bytes + offset, text->length - offset);
    return index ? SIZE_MAX : offset;
}

static Model model_of(Term string, const char *bytes, size_t length)
{
    Model model = {.string = string};
    text_append(&model.bytes, bytes, length);
    return model;
}

static Model random_word(Random *random, bool malformed)
{
    static const char *const letters[] = {"a", "b", "é", "語", "😀", "\xe8", "\xaa"};
    Text text = {0};
    text_add(&text, "");
    for (size_t count = random_below(random, 4) ? random_below(random, 4) : random_below(random, 200); count; count--)
        text_add(&text, letters[random_below(random, malformed ? 7 : 5)]);
    return model_of(literal_of_string(text.bytes, text.length), text.bytes, text.length);
}

static Model joined(Model left, Model right)
{
    Model model = model_of(string_join(left.string, right.string), left.bytes.bytes, left.bytes.length);
    text_append(&model.bytes, right.bytes.bytes, right.bytes.length);
    return model;
}

static Model trimmed(Random *random, Model whole)
{
    size_t count = string_characters(whole.string);
    size_t from = random_below(random, 2) * random_below(random, count / 2 + 1);
    size_t to = count - random_below(random, 2) * random_below(random, count / 2 + 1);
    size_t start = plain_offset(&whole.bytes, from), end = plain_offset(&whole.bytes, to);
    return model_of(string_slice(whole.string, from, to), whole.bytes.bytes + start, end - start);
}

static void expect_alike(Random *random, Model model)
{
    const Literal *literal = term_literal(model.string);
    cr_assert(literal->length == model.bytes.length && memcmp(literal->bytes, model.bytes.bytes, literal->length) == 0);
    size_t count = string_characters(model.string), index = random_below(random, count + 1);
    cr_assert_eq(plain_offset(&model.bytes, count), model.bytes.length);
    cr_assert_eq(string_offset(model.string, index), plain_offset(&model.bytes, index));
    cr_assert_eq(term_literal(string_terminated(model.string))->bytes[literal->length], '\0');
}

static void mix_strings(bool malformed)
{
    enum { KEPT = 6, LONGEST = 4000 };
    Random *random = &(Random){1};
    Model kept[KEPT];
    for (size_t i = 0; i < KEPT; i++)
        kept[i] = random_word(random, malformed);
    for (int step = 0; step < 10000; step++) {
        size_t source = random_below(random, KEPT);
        Model model = kept[source];
        switch (model.bytes.length > LONGEST ? 0 : random_below(random, 12)) {
        case 0: model = trimmed(random, model); break;
        case 1: model = joined(model, kept[random_below(random, KEPT)]); break;
        default:
            model = step % 2 ? joined(model, random_word(random, malformed))
                             : joined(random_word(random, malformed), model);
        }
        kept[random_below(random, 4) ? source : random_below(random, KEPT)] = model;
        for (size_t i = 0; i < KEPT; i++)
            expect_alike(random, kept[i]);
    }
}

StackTest(string, slices_and_joins_agree_with_plain_copies_and_leave_their_operands_alone)
{
    mix_strings(false);
}

StackTest(string, so_do_those_of_text_that_is_not_utf8)
{
    mix_strings(true);
}

StackTest(string, building_one_up_and_taking_it_apart_seldom_copies_it)
{
    enum { COUNT = 100000, COPIES_MOST = 100 };
    Term letter = literal_of_string("é", 2), string = letter;
    size_t copies = 0;
    for (int i = 1; i < COUNT; i++) {
        const char *before = term_literal(string)->bytes;
        string = i % 2 ? string_join(string, letter) : string_join(letter, string);
        copies += i > SHORT_STRING_LIMIT && term_literal(string)->bytes != (i % 2 ? before : before - 2);
    }
    cr_expect_eq(string_characters(string), COUNT);
    for (size_t count = COUNT; count > SHORT_STRING_LIMIT; count--) {
        const char *before = term_literal(string)->bytes;
        string = string_slice(string, 1, count);
        copies += term_literal(string)->bytes != before + 2;
    }
    cr_expect_lt(copies, COPIES_MOST);
}
