#include "tram/term/literal.h"

#include "tests/fixture/random.h"
#include "tests/fixture/stack.h"

#include <math.h>
#include <stdlib.h>

static const char *printed(Term term)
{
    Text text = {0};
    literal_print(&text, term);
    return text_string(&text);
}

static void expect_reads_as(const char *token, const char *canonical, SortId sort)
{
    Term term = literal_read(token);
    cr_assert_neq(term, TERM_NONE, "%s", token);
    cr_expect_str_eq(printed(term), canonical, "%s is printed as %s", token, printed(term));
    cr_expect_eq(term_is_small(term) ? small_sort(term) : term_node(term)->sort, sort, "%s", token);
}

StackTest(literal, a_number_has_one_form_and_its_least_sort)
{
    expect_reads_as("007", "7", SORT_POSITIVE);
    expect_reads_as("-0", "0", SORT_ZERO);
    expect_reads_as("-3", "-3", SORT_NEGATIVE);
    expect_reads_as("4611686018427387903", "4611686018427387903", SORT_POSITIVE);
    expect_reads_as("-4611686018427387904", "-4611686018427387904", SORT_NEGATIVE);
    expect_reads_as("6/3", "2", SORT_POSITIVE);
    expect_reads_as("-4/6", "-2/3", SORT_FRACTION);
    expect_reads_as("-123456789012345678901234567890", "-123456789012345678901234567890", SORT_NEGATIVE);
}

StackTest(literal, an_integer_is_small_exactly_when_it_fits)
{
    cr_expect_eq(literal_read("4611686018427387903"), term_of_small(SMALL_MAX));
    cr_expect_eq(literal_read("-4611686018427387904"), term_of_small(SMALL_MIN));
    cr_expect_not(term_is_small(literal_read("4611686018427387904")));
    cr_expect_not(term_is_small(literal_read("-4611686018427387905")));
}

StackTest(literal, small_arithmetic_declines_to_overflow)
{
    Term result, most = term_of_small(SMALL_MAX), least = term_of_small(SMALL_MIN), one = term_of_small(1);
    cr_expect(small_add(most, least, &result) && result == term_of_small(-1));
    cr_expect(small_multiply(least, one, &result) && result == least);
    cr_expect_not(small_add(most, one, &result));
    cr_expect_not(small_subtract(least, one, &result));
    cr_expect_not(small_multiply(least, term_of_small(-1), &result));
    cr_expect_not(small_quotient(one, term_of_small(0), &result));
}

StackTest(literal, a_name_that_starts_like_a_number_is_no_literal)
{
    const char *names[] = {"+5",   "-",     "1+2", "1/", "1/0", "1/-2",  "2nd",     "1.",    "1e",
                           "1.5x", "1d999", "'",   "\"", "\"a", "\"a\\", "\"a\\\"", "\"a\"b"};
    for (size_t i = 0; i < LENGTH(names); i++)
        cr_expect_eq(literal_read(names[i]), TERM_NONE, "%s", names[i]);
}

StackTest(literal, a_float_has_an_exponent_only_when_it_is_very_large_or_small)
{
    expect_reads_as("1.5", "1.5d0", SORT_FLOAT);
    expect_reads_as("0.001", "0.001d0", SORT_FLOAT);
    expect_reads_as("-0.0", "-0.0d0", SORT_FLOAT);
    expect_reads_as("1e6", "1000000.0d0", SORT_FLOAT);
    expect_reads_as("1e7", "1.0d7", SORT_FLOAT);
    expect_reads_as("0.0009765625", "9.765625d-4", SORT_FLOAT);
}

StackTest(literal, a_printed_float_reads_back_the_same)
{
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        double value = ldexp(random_below(&random, 1U << 31) / 3.0, (int)random_below(&random, 120) - 90);
        const char *token = printed(literal_of_float(value));
        cr_assert_eq(literal_float(literal_read(token)), value, "%a is printed as %s", value, token);
    }
}

StackTest(literal, a_backslash_in_a_string_only_quotes)
{
    expect_reads_as("\"a\\nb\"", "\"anb\"", SORT_STRING);
    expect_reads_as("\"\\\"\\\\\"", "\"\\\"\\\\\"", SORT_STRING);
    expect_reads_as("\"\"", "\"\"", SORT_STRING);
}

StackTest(literal, a_closing_quote_tells_a_character_from_an_identifier)
{
    expect_reads_as("'a'", "'a'", SORT_CHARACTER);
    expect_reads_as("'é'", "'é'", SORT_CHARACTER);
    expect_reads_as("'ab", "'ab", SORT_IDENTIFIER);
    cr_expect_eq(literal_character(literal_read("'é'")), 0xe9);
}

StackTest(literal, numbers_are_ordered_by_value_and_strings_by_bytes)
{
    cr_expect_lt(literal_compare(literal_read("-99999999999999999999"), literal_read("2")), 0);
    cr_expect_gt(literal_compare(literal_read("2/3"), literal_read("3/5")), 0);
    cr_expect_lt(literal_compare(literal_read("-2.0"), literal_read("1.0")), 0);
    cr_expect_lt(literal_compare(literal_read("\"ab\""), literal_read("\"abc\"")), 0);
    cr_expect_eq(literal_compare(literal_read("\"ab\""), literal_read("\"ab\"")), 0);
}

enum { LARGE_SIZE = 32 << 20 };
static size_t bytes_freed;

static void count_and_free(void *block, size_t size)
{
    bytes_freed += size;
    free(block);
}

static void take_large_number(void *unused)
{
    (void)unused;
    mpq_t value;
    mpq_init(value);
    mpz_setbit(mpq_numref(value), 8ul * LARGE_SIZE);
    literal_take_rational(value);
}

StackTest(literal, a_number_for_which_there_is_no_room_is_freed)
{
    size_t withheld = TEST_MEMORY_LIMIT - LARGE_SIZE / 2;
    mp_set_memory_functions(NULL, NULL, count_and_free);
    collector_stop(withheld);
    cr_expect_eq(fault_catch(take_large_number, NULL), FAULT_MEMORY);
    collector_start(withheld);
    cr_expect_geq(bytes_freed, LARGE_SIZE);
}
