/* Differentiates and simplifies expressions in x. The equations do the algebra, and C computes the powers of numbers.
 *
 *     cc simplify.c $(pkg-config --cflags --libs tram) -o simplify
 *     ./simplify 'x ^ 3 + 2 ^ 10 * x' */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tram/tram.h>

static const char algebra[] = "mod! ALGEBRA {\n"
                              "  pr(INT)\n"
                              "  op x : -> Int\n"
                              "  op _^_ : Int Int -> Int {prec: 29}\n"
                              "  op derive : Int -> Int {strat: (1 0)}\n"
                              "  op constant : Int -> Bool\n"
                              "  vars A B : Int\n"
                              "  eq 0 * A = 0 .\n"
                              "  eq A ^ 0 = 1 .\n"
                              "  eq A ^ 1 = A .\n"
                              "  eq derive(x) = 1 .\n"
                              "  ceq derive(A) = 0 if constant(A) .\n"
                              "  eq derive(- A) = -1 * derive(A) .\n"
                              "  eq derive(A + B) = derive(A) + derive(B) .\n"
                              "  eq derive(A * B) = derive(A) * B + A * derive(B) .\n"
                              "  ceq derive(A ^ B) = B * A ^ (B - 1) * derive(A) if constant(B) .\n"
                              "}\n";

/* Leaves the term as it is unless both arguments are small numbers, and the result fits. */
static TramTerm *power(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)context, (void)count;
    int64_t base, exponent, result = 1;
    if (!tram_to_integer(arguments[0], &base) || !tram_to_integer(arguments[1], &exponent) || exponent < 0 ||
        exponent > 64)
        return NULL;
    while (exponent-- > 0)
        if (__builtin_mul_overflow(result, base, &result))
            return NULL;
    return tram_integer(module, result);
}

static bool is_constant(const TramTerm *term)
{
    bool constant = tram_kind(term) == TRAM_INTEGER || tram_arity(term) > 0;
    for (size_t i = 0; constant && i < tram_arity(term); i++) {
        TramTerm *argument = tram_argument(term, i);
        constant = is_constant(argument);
        tram_release(argument);
    }
    return constant;
}

static TramTerm *constant(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)context, (void)count;
    return tram_apply(module, is_constant(arguments[0]) ? "true" : "false", NULL, 0, NULL);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    (void)context;
    fprintf(stderr, "simplify: column %u: %s\n", diagnostic->column, diagnostic->message);
}

static bool show(const char *label, const TramModule *module, const TramTerm *term)
{
    TramTerm *result = tram_reduce(module, term);
    char *text = tram_print(result);
    if (text)
        printf("%s = %s\n", label, text);
    bool shown = text;
    free(text);
    tram_release(result);
    return shown;
}

int main(int count, char **arguments)
{
    Tram *tram = tram_new(&(TramHost){.diagnose = diagnose, .budget = {.rewrites = 1000000, .seconds = 10}});
    bool good = tram && tram_define(tram, "ALGEBRA", "_^_", power, NULL) &&
                tram_define(tram, "ALGEBRA", "constant", constant, NULL) &&
                tram_run_text(tram, "algebra", algebra, strlen(algebra));
    if (good) {
        TramModule *module = tram_module(tram, "ALGEBRA");
        TramTerm *term = tram_parse(module, count > 1 ? arguments[1] : "x ^ 3 + 2 ^ 10 * x");
        good = show("f(x)", module, term) && show("f'(x)", module, tram_apply(module, "derive", NULL, 1, &term));
    }
    tram_free(tram); /* this releases every handle */
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
