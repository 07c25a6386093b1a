#include "tests/tram/api/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Host host;

static void open_shop(void)
{
    host_open_shop(&host);
}

static void close_shop(void)
{
    tram_free(host.tram);
}

TestSuite(terms, .init = open_shop, .fini = close_shop);

static TramTerm *parsed(const char *text)
{
    return tram_parse(host.module, text);
}

Test(terms, a_term_is_built_reduced_and_walked)
{
    TramTerm *arguments[] = {tram_integer(host.module, 2), tram_apply(host.module, "nil", NULL, 0, NULL)};
    TramTerm *list = tram_reduce(host.module, tram_apply(host.module, "upto", NULL, 2, arguments));
    expect_text(list, "1 :: (2 :: nil)");
    cr_expect_gt(tram_rewrites(host.tram), 0);
    cr_expect_eq(tram_kind(list), TRAM_APPLICATION);
    cr_expect_str_eq(tram_name(list), "_::_");
    cr_expect_str_eq(tram_sort(list), "List");
    cr_expect_eq(tram_arity(list), 2);
    expect_text(tram_argument(list, 1), "2 :: nil");
    cr_expect_null(tram_argument(list, 2));
    cr_expect_str_eq(tram_sort(tram_argument(list, 0)), "NzNat");
}

Test(terms, values_come_back_as_they_went_in)
{
    const int64_t integers[] = {0, -1, INT64_MAX, INT64_MIN};
    int64_t integer;
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++) {
        TramTerm *term = tram_reduce(host.module, tram_integer(host.module, integers[i]));
        cr_expect(tram_kind(term) == TRAM_INTEGER && tram_to_integer(term, &integer) && integer == integers[i]);
    }
    cr_expect_not(tram_to_integer(parsed("9223372036854775808"), &integer));

    size_t length;
    TramTerm *string = tram_reduce(host.module, tram_string(host.module, "a\"\0b", 4));
    cr_expect_eq(tram_kind(string), TRAM_STRING);
    cr_expect(memcmp(tram_to_string(string, &length), "a\"\0b", 4) == 0 && length == 4);
    cr_expect_not(tram_to_integer(string, &integer));
    cr_expect_null(tram_name(string));

    double real;
    TramTerm *half = tram_float(host.module, 0.5);
    cr_expect(tram_kind(half) == TRAM_FLOAT && tram_to_float(half, &real) && real == 0.5);
    cr_expect_null(tram_to_string(half, NULL));
    cr_expect_not(tram_to_float(string, &real));
    cr_expect_eq(tram_kind(parsed("'x'")), TRAM_LITERAL);
    expect_failure(&host, tram_float(host.module, NAN), TRAM_FAILED, "finite");
    expect_failure(&host, tram_integer(tram_module(host.tram, "NAT"), -1), TRAM_FAILED, "import INT");
}

Test(terms, a_variable_stands_for_itself)
{
    TramTerm *variable = tram_variable(host.module, "X", "Int");
    TramTerm *sum = tram_apply(host.module, "_+_", NULL, 3, (TramTerm *[]){parsed("1"), variable, parsed("2")});
    TramTerm *left = tram_argument(tram_reduce(host.module, sum), 0),
             *right = tram_argument(tram_reduce(host.module, sum), 1);
    expect_text(left, "3");
    cr_expect_eq(tram_kind(right), TRAM_VARIABLE);
    cr_expect_str_eq(tram_name(right), "X");
    cr_expect_str_eq(tram_sort(tram_reduce(host.module, tram_variable(host.module, "E", "?Bag"))), "?Bag");
    expect_failure(&host, tram_variable(host.module, "X Y", "Int"), TRAM_FAILED, "cannot name a variable");
    expect_failure(&host, tram_variable(host.module, "X", "Nope"), TRAM_FAILED, "no sort 'Nope'");
    expect_reduces(host.module, "if X:Bool then 1 :is Nat else false fi", "if X:Bool then (1 :is Nat) else false fi");
}

Test(terms, an_overloaded_constant_is_chosen_by_its_sort)
{
    expect_failure(&host, tram_apply(host.module, "dime", NULL, 0, NULL), TRAM_FAILED, "ambiguous");
    cr_expect_str_eq(tram_sort(tram_apply(host.module, "dime", "Coin", 0, NULL)), "Coin");
    cr_expect_str_eq(tram_sort(tram_apply(host.module, "dime", "List", 0, NULL)), "List");
}

Test(terms, a_wrong_term_is_reported_with_its_cause)
{
    expect_failure(&host, parsed("fib(1)\n + oops"), TRAM_FAILED, "no operator or variable 'oops'");
    cr_expect(host.line == 2 && host.column == 4);
    expect_failure(&host, parsed(" "), TRAM_FAILED, "expected a term");
    expect_failure(&host, tram_apply(host.module, "oops", NULL, 0, NULL), TRAM_FAILED, "no operator 'oops'");
    expect_failure(&host, tram_apply(host.module, "", NULL, 0, NULL), TRAM_FAILED, "cannot name an operator");
    expect_failure(&host, tram_apply(host.module, "fib", NULL, 1, (TramTerm *[]){parsed("nil")}), TRAM_FAILED, "fits");
}

Test(terms, a_failure_runs_through_a_chain_of_calls)
{
    TramTerm *wrong = tram_apply(host.module, "fib", NULL, 1, (TramTerm *[]){parsed("oops")});
    expect_failure(&host, tram_print(tram_argument(tram_keep(tram_reduce(host.module, wrong)), 0)), TRAM_FAILED,
                   "oops");
    expect_failure(&host, tram_parse(tram_open(tram_module(host.tram, "NOPE"), ""), "1"), TRAM_FAILED, "NOPE");
    cr_expect_not(tram_next(tram_match(host.module, NULL, parsed("a"))));
    cr_expect_eq(tram_status(host.tram), TRAM_FAILED);
}

Test(terms, comparison_is_modulo_the_attributes)
{
    int order, reverse;
    cr_assert(tram_compare(host.module, parsed("a (b c)"), parsed("(c none) b a"), &order));
    cr_expect_eq(order, 0);
    cr_assert(tram_compare(host.module, parsed("fib(3)"), parsed("2"), &order));
    cr_assert(tram_compare(host.module, parsed("2"), parsed("fib(3)"), &reverse));
    cr_expect(order != 0 && order == -reverse, "nothing is reduced");
}

Test(terms, only_execute_uses_the_transitions)
{
    expect_reduces(host.module, "a", "a");
    expect_text(tram_execute(host.module, parsed("a")), "c");
}

Test(terms, a_passage_adds_to_a_module_and_leaves_it_as_it_was)
{
    TramModule *passage = tram_open(host.module, "op n : -> Int . eq n = 10 . eq count(N) = 7 .");
    cr_expect_str_eq(tram_module_name(passage), "%SHOP");
    expect_reduces(passage, "fib(n)", "55");
    expect_text(tram_reduce(passage, parsed("count(1)")), "7");
    expect_reduces(tram_open(passage, "eq count(N) = 8 ."), "count(n)", "8");
    expect_reduces(host.module, "count(1)", "count(1)");
    expect_failure(&host, tram_reduce(host.module, tram_parse(passage, "n")), TRAM_FAILED, "does not import");
    expect_failure(&host, tram_open(host.module, "red 1 ."), TRAM_FAILED, "expected a declaration");
}

Test(terms, a_term_of_another_engine_is_refused)
{
    Host other;
    host_open_shop(&other);
    expect_failure(&host, tram_reduce(host.module, tram_parse(other.module, "a")), TRAM_FAILED, "another engine");
    tram_free(other.tram);
}

Test(terms, a_module_is_found_by_an_expression_or_as_the_selected_one)
{
    expect_reduces(tram_module(host.tram, "NAT + QID"), "string('ab) ++ \"c\"", "\"abc\"");
    expect_failure(&host, tram_module(host.tram, "NAT )"), TRAM_FAILED, "the end of the module expression");
    expect_failure(&host, tram_module(host.tram, NULL), TRAM_FAILED, "no module is selected");
    host_load(&host, "select SHOP", NULL);
    cr_expect_str_eq(tram_module_name(host.module), "SHOP");
}

Test(terms, a_module_lists_its_sorts_and_operators)
{
    const TramSort *sort;
    for (size_t i = 0; (sort = tram_sort_at(host.module, i)) && strcmp(sort->name, "Item") != 0; i++) {
    }
    cr_assert_not_null(sort);
    cr_expect_str_eq(sort->module, "SHOP");
    cr_expect(sort->supersort_count == 1 && strcmp(sort->supersorts[0], "Bag") == 0);

    const TramOperator *join;
    for (size_t i = 0; (join = tram_operator_at(host.module, i)) && strcmp(join->name, "__") != 0; i++) {
    }
    cr_assert_not_null(join);
    cr_expect(join->arity == 2 && strcmp(join->arguments[1], "Bag") == 0 && strcmp(join->result, "Bag") == 0);
    cr_expect_eq(join->attributes, TRAM_ASSOC | TRAM_COMM | TRAM_IDENTITY);
    cr_expect_null(tram_operator_at(host.module, 100000));
}

Test(terms, shared_parts_stay_shared)
{
    TramTerm *tree = tram_reduce(host.module, parsed("twins(200, nil)"));
    int depth = 0;
    for (TramTerm *part = tree; tram_arity(part); part = tram_argument(part, depth % 2))
        depth++;
    cr_expect_eq(depth, 200);
}

Test(terms, a_deep_term_goes_out_and_in_again)
{
    TramTerm *list = tram_reduce(host.module, parsed("upto(200000, nil)"));
    int order;
    cr_expect(tram_compare(host.module, list, tram_reduce(host.module, list), &order) && order == 0, "%s",
              host.message);
}

Test(terms, a_host_without_callbacks_reads_files_from_disk)
{
    char path[] = "/tmp/tram test XXXXXX";
    int file = mkstemp(path);
    cr_assert_eq(write(file, shop, strlen(shop)), (ssize_t)strlen(shop));
    close(file);
    Tram *tram = tram_new(NULL);
    cr_expect(tram_run_file(tram, path));
    unlink(path);
    expect_reduces(tram_module(tram, "SHOP"), "fib(10)", "55");
    cr_expect_not(tram_run_file(tram, path));
    cr_expect_not(tram_run_file(tram, "/"));
    tram_free(tram);
}

static bool are_equal(const TramTerm *left, const TramTerm *right)
{
    bool equal = false;
    uint64_t one = 0, other = 1;
    cr_assert(tram_equal(left, right, &equal) && tram_hash(left, &one) && tram_hash(right, &other));
    cr_expect_eq(one == other, equal);
    return equal;
}

Test(terms, equality_and_hashes_are_modulo_the_attributes_and_hold_across_passages)
{
    TramModule *one = tram_open(host.module, "op d : -> Item ."), *other = tram_open(host.module, "op e : -> Item .");
    cr_expect(are_equal(tram_parse(one, "a (b none) X:Bag"), tram_parse(other, "X:Bag b a")));
    cr_expect(are_equal(tram_parse(one, "d none"), tram_parse(tram_keep_module(one), "d")));
    cr_expect_not(are_equal(tram_parse(one, "d"), tram_parse(other, "e")));
    cr_expect_not(are_equal(parsed("1 + 1"), parsed("2")));
    cr_expect_not(are_equal(parsed("1 :: 2 :: nil"), parsed("2 :: 1 :: nil")));
}
