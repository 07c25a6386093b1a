#include "tram/term/string.h"

#include "tests/fixture/random.h"
#include "tests/fixture/stack.h"

#include <unistr.h>

/* A string beside a plain copy of what it should hold. */
typedef struct {
    Term string;
    Text bytes;
} Twin;

static size_t plain_offset(const Text *text, size_t index)
{
    size_t offset = 0;
    for (ucs4_t code; index && offset < text->length; index--)
        offset += (size_t)u8_mbtouc(&code, (const uint8_t *)text->bytes + offset, text->length - offset);
    return index ? SIZE_MAX : offset;
}

static Twin twin_of(Term string, const char *bytes, size_t length)
{
    Twin twin = {.string = string};
    text_append(&twin.bytes, bytes, length);
    return twin;
}

static Twin random_word(Random *random, bool malformed)
{
    static const char *const letters[] = {"a", "b", "é", "語", "😀", "\xe8", "\xaa"};
    Text text = {0};
    text_add(&text, "");
    for (size_t count = random_below(random, 4) ? random_below(random, 4) : random_below(random, 200); count; count--)
        text_add(&text, letters[random_below(random, malformed ? 7 : 5)]);
    return twin_of(literal_of_string(text.bytes, text.length), text.bytes, text.length);
}

static Twin joined(Twin left, Twin right)
{
    Twin twin = twin_of(string_join(left.string, right.string), left.bytes.bytes, left.bytes.length);
    text_append(&twin.bytes, right.bytes.bytes, right.bytes.length);
    return twin;
}

static Twin trimmed(Random *random, Twin whole)
{
    size_t count = string_characters(whole.string);
    size_t from = random_below(random, 2) * random_below(random, count / 2 + 1);
    size_t to = count - random_below(random, 2) * random_below(random, count / 2 + 1);
    size_t start = plain_offset(&whole.bytes, from), end = plain_offset(&whole.bytes, to);
    return twin_of(string_slice(whole.string, from, to), whole.bytes.bytes + start, end - start);
}

static void expect_alike(Random *random, Twin twin)
{
    const Literal *literal = term_literal(twin.string);
    cr_assert(literal->length == twin.bytes.length && memcmp(literal->bytes, twin.bytes.bytes, literal->length) == 0);
    size_t count = string_characters(twin.string), index = random_below(random, count + 1);
    cr_assert_eq(plain_offset(&twin.bytes, count), twin.bytes.length);
    cr_assert_eq(string_offset(twin.string, index), plain_offset(&twin.bytes, index));
    cr_assert_eq(term_literal(string_terminated(twin.string))->bytes[literal->length], '\0');
}

static void mix_strings(bool malformed)
{
    enum { KEPT = 6, LONGEST = 4000 };
    Random *random = &(Random){1};
    Twin kept[KEPT];
    for (size_t i = 0; i < KEPT; i++)
        kept[i] = random_word(random, malformed);
    for (int step = 0; step < 10000; step++) {
        size_t source = random_below(random, KEPT);
        Twin twin = kept[source];
        switch (twin.bytes.length > LONGEST ? 0 : random_below(random, 12)) {
        case 0: twin = trimmed(random, twin); break;
        case 1: twin = joined(twin, kept[random_below(random, KEPT)]); break;
        default:
            twin =
                step % 2 ? joined(twin, random_word(random, malformed)) : joined(random_word(random, malformed), twin);
        }
        kept[random_below(random, 4) ? source : random_below(random, KEPT)] = twin;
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
