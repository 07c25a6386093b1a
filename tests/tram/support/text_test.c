#include "tram/support/text.h"

#include "tests/fixture/stack.h"

StackTest(text, an_empty_text_is_an_empty_string)
{
    cr_expect_str_empty(text_string(&(Text){0}));
}

StackTest(text, formatting_loses_nothing_at_any_length)
{
    for (int width = 1; width < 400; width++) {
        Text text = {0};
        text_add(&text, "<");
        text_format(&text, "%*s", width, ">");
        const char *string = text_string(&text);
        cr_assert(strlen(string) == (size_t)width + 1 && string[0] == '<' && string[width] == '>', "width %d", width);
    }
}

static void gather(void *whole, const char *bytes, size_t length)
{
    text_append(whole, bytes, length);
}

StackTest(text, a_drained_text_hands_on_everything_in_order_and_stays_small)
{
    Text gathered = {0}, plain = {0}, drained = {.drain = gather, .context = &gathered};
    for (int i = 0; i < 100000; i++) {
        text_format(&plain, "%*d,", i % 90, i);
        text_format(&drained, "%*d", i % 90, i);
        text_add(&drained, ",");
    }
    text_flush(&drained);
    cr_expect(strcmp(text_string(&gathered), text_string(&plain)) == 0);
    cr_expect_lt(drained.capacity, plain.length / 10);
}

StackTest(names, equal_spellings_are_one_pointer)
{
    Names names = {0};
    Name first = name_of(&names, "nat");
    for (int i = 0; i < 5000; i++)
        name_of(&names, format_string("name-%d", i));
    collect_and_scribble();

    cr_expect_eq(name_of_bytes(&names, "natural", 3), first);
    cr_expect_neq(name_of(&names, "natural"), first);
    cr_expect_str_eq(name_of(&names, "name-17"), "name-17");
    cr_expect_eq(names.count, 5002);
}
