/* Native code under whichever compiler is `cc`. Each engine builds all of it before it reduces anything. */
#include "tests/fixture/stack.h"
#include "tram/command/engine.h"
#include "tram/native/partition.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Its stack has room for fewer than a million of the smallest frames. */
enum { SMALL_LIMIT = 32 << 20 };

typedef struct {
    FILE *stream;
    char *text;
    size_t length;
    Tram *tram;
    Machine *machine;
} Trial;

static Trial trial;

#define WRITE(...) fprintf(trial.stream, __VA_ARGS__)

static void begin_module(void)
{
    trial.stream = open_memstream(&trial.text, &trial.length);
    WRITE("mod! M { pr(INT) var N : NzNat vars I A B C D E F G H : Int\n");
}

static void end_module(void)
{
    WRITE("}\n");
    fclose(trial.stream);
    trial.tram = tram_new(&(TramHost){.memory_limit = SMALL_LIMIT});
    cr_assert(tram_run_text(trial.tram, "m.cafe", trial.text, trial.length), "%s", trial.text);
    trial.machine = tram_machine(trial.tram);
    machine_force_tier(trial.machine, FORCED_NATIVE);
}

static void end_trial(void)
{
    tram_free(trial.tram);
    free(trial.text);
}

TestSuite(native, .init = begin_module, .fini = end_trial, .timeout = 120);

static void expect_value(const char *goal, int64_t wanted)
{
    TramModule *module = tram_module(trial.tram, "M");
    int64_t value = 0;
    cr_assert(tram_to_integer(tram_reduce(module, tram_parse(module, goal)), &value), "%s: status %d", goal,
              tram_status(trial.tram));
    cr_expect_eq(value, wanted, "%s gave %lld", goal, (long long)value);
}

/* The interpreter counts its calls of a routine, so with none the work was done in native code. */
static void expect_native(size_t least_pieces)
{
    const Partition *partition = trial.machine->plan->partition;
    cr_assert_not_null(partition);
    cr_expect_geq(partition->pieces.count, least_pieces);
    EACH (piece, partition->pieces)
        EACH (unit, piece->units)
            cr_expect(unit->routine->native && !unit->routine->calls);
}

static bool speculates_on_completeness(void)
{
    return trial.machine->plan->speculations & SPECULATE_COMPLETE;
}

static void declare(const char *name, int arity)
{
    WRITE("op %s :", name);
    for (int i = 0; i < arity; i++)
        WRITE(" Int");
    WRITE(" -> Int {strat: (");
    for (int i = 0; i < arity; i++)
        WRITE("%d ", i + 1);
    WRITE("0)}\n");
}

/* Equations that no goal uses, for a routine of that many arguments. Each adds a few instructions to it. */
static void pad(const char *name, int arity, int count)
{
    for (int i = 1; i <= count; i++) {
        WRITE("eq %s(-%d", name, i);
        for (int argument = 1; argument < arity; argument++)
            WRITE(", %c", 'A' + argument - 1);
        WRITE(") = %d .\n", i);
    }
}

Test(native, a_loop_of_tail_calls_takes_no_stack_whatever_the_arities)
{
    declare("two", 2);
    declare("six", 6);
    declare("seven", 7);
    declare("nine", 9);
    WRITE("eq two(0, A) = A .\n"
          "eq two(N, A) = six(N, A, 1, 2, 3, 4) .\n"
          "eq six(0, A, B, C, D, E) = 0 .\n"
          "eq six(N, A, B, C, D, E) = seven(N, A, B, C, E, D, 5) .\n"
          "eq seven(0, A, B, C, D, E, F) = 0 .\n"
          "eq seven(N, A, B, C, D, E, F) = nine(N, A, B, C, F, D, E, 6, 7) .\n"
          "eq nine(0, A, B, C, D, E, F, G, H) = 0 .\n"
          "eq nine(N, A, B, C, D, E, F, G, H) = two(N - 1, A + D + 10 * E + 100 * F + 1000 * G + 10000 * H) .\n");
    end_module();
    expect_value("two(3000000, 0)", 3000000 * INT64_C(76345));
    expect_native(1);
}

Test(native, a_recursion_passes_many_arguments_and_keeps_its_own)
{
    declare("walk", 8);
    WRITE("eq walk(0, A, B, C, D, E, F, G) = E + 10 * F + 100 * G .\n"
          "eq walk(N, A, B, C, D, E, F, G) = walk(N - 1, A, B, C, D, F, G, E) + G .\n");
    end_module();
    expect_value("walk(30000, 0, 0, 0, 0, 1, 2, 3)", 321 + 10000 * (1 + 2 + 3));
    expect_native(1);
}

Test(native, chains_of_unary_nodes_are_equal_only_if_their_ends_are)
{
    WRITE("[Chain] op link : Chain -> Chain op end : Int -> Chain op fork : Int Int -> Chain vars X Y : Chain\n"
          "op wrap : Int Chain -> Chain {strat: (1 2 0)}\n"
          "op same : Chain Chain -> Int {strat: (1 2 0)}\n"
          "eq wrap(0, X) = X . eq wrap(N, X) = link(wrap(N - 1, X)) .\n"
          "eq same(X, Y) = if X == Y then 1 else 0 fi .\n");
    end_module();
    expect_value("same(wrap(9, end(1)), wrap(9, end(1))) + same(wrap(9, fork(1, 2)), wrap(9, fork(1, 2)))", 2);
    expect_value("same(wrap(9, end(1)), wrap(8, end(1))) + same(wrap(9, end(1)), wrap(9, end(2)))", 0);
    expect_value("same(wrap(9, fork(1, 2)), wrap(9, fork(1, 3)))", 0);
    expect_value("same(wrap(9, end(10000000000000000000)), wrap(9, end(10000000000000000000)))", 1);
    expect_value("same(wrap(9, end(10000000000000000000)), wrap(9, end(10000000000000000001)))", 0);
    expect_native(1);
}

/* `tell` gives 0 for anything that is not a numeral. `half` has no equation for an odd one. */
static void write_numerals(void)
{
    WRITE("[Peano] op zero : -> Peano op next : Peano -> Peano op half : Peano -> Peano var P : Peano\n"
          "op numeral : Int -> Peano {strat: (1 0)} op tell : Peano -> Int {strat: (1 0)}\n"
          "eq numeral(0) = zero . eq numeral(N) = next(numeral(N - 1)) .\n"
          "eq half(zero) = zero . eq half(next(next(P))) = next(half(P)) .\n"
          "eq tell(zero) = 1000 . eq tell(next(P)) = tell(P) + 1 . eq tell(P) = 0 .\n");
}

Test(native, a_call_that_stays_is_not_taken_for_a_constructor)
{
    write_numerals();
    end_module();
    expect_value("tell(half(numeral(10)))", 1005);
    cr_expect(speculates_on_completeness());
    expect_value("tell(half(numeral(11)))", 5);
    cr_expect_not(speculates_on_completeness());
    expect_native(1);
}

Test(native, a_term_that_a_later_goal_brings_is_not_taken_for_a_known_constructor)
{
    write_numerals();
    WRITE("op some : -> Peano op other : Peano -> Peano\n");
    end_module();
    expect_value("tell(numeral(3))", 1003);
    expect_value("tell(next(some))", 1);
    expect_value("tell(next(X:Peano))", 1);
    expect_value("tell(next(other(zero)))", 1);
    cr_expect(speculates_on_completeness());
}

Test(native, a_declared_constructor_may_have_equations)
{
    write_numerals();
    WRITE("op back : Peano -> Peano {constr} eq back(next(P)) = P .\n");
    end_module();
    expect_value("tell(back(numeral(3))) + tell(next(back(zero)))", 1002 + 1);
    cr_expect(speculates_on_completeness());
}

Test(native, a_stuck_branch_is_not_taken_for_a_constructor)
{
    write_numerals();
    WRITE("op unknown : -> Bool\n");
    end_module();
    expect_value("tell(next(if unknown then zero else next(zero) fi))", 1);
}

Test(native, pieces_call_one_another_and_share_the_heap)
{
    WRITE("[List] op nil : -> List op cons : Int List -> List op sum : List -> Int\n"
          "eq sum(nil) = 0 . eq sum(cons(I, L:List)) = I + sum(L) .\n");
    declare("last", 7);
    declare("middle", 2);
    declare("first", 2);
    WRITE("eq last(N, A, B, C, D, E, F) = A + sum(cons(E, cons(F, nil))) .\n"
          "eq middle(N, A) = last(N, A + sum(cons(1, nil)), 0, 0, 0, 10, 100) .\n"
          "eq first(0, A) = A .\n"
          "eq first(N, A) = first(N - 1, middle(N, A)) .\n");
    pad("last", 7, 800);
    pad("middle", 2, 800);
    end_module();
    expect_value("first(200000, 0)", 200000 * INT64_C(111));
    expect_native(3);
}

Test(native, operators_that_all_call_each_other_are_not_built_as_one_piece)
{
    const char *const names[] = {"north", "east", "south", "west"};
    for (size_t i = 0; i < LENGTH(names); i++)
        declare(names[i], 1);
    for (size_t i = 0; i < LENGTH(names); i++) {
        WRITE("eq %s(0) = 0 . eq %s(N) = 1 + %s(N - 1) .\n", names[i], names[i], names[(i + 1) % LENGTH(names)]);
        pad(names[i], 1, 800);
    }
    end_module();
    expect_value("north(1000)", 1000);
    expect_native(LENGTH(names));
}

Test(native, a_loop_of_tail_calls_through_a_routine_too_large_to_build_takes_no_stack)
{
    enum { DEPTH = 250 };
    declare("small", 2);
    declare("large", 2);
    declare("step", 1);
    WRITE("eq small(0, A) = A .\n"
          "eq small(N, A) = large(N, step(A)) .\n"
          "eq large(N, A) = small(N - 1, A + 1) .\n"
          "eq step(0) = 2 . eq step(N) = N + 2 .\n");
    /* No goal uses this equation, which takes hundreds of registers. */
    WRITE("eq large(-1, A) = ");
    for (int i = 0; i < DEPTH; i++)
        WRITE("small(A * %d, ", i + 2);
    WRITE("A");
    for (int i = 0; i < DEPTH; i++)
        WRITE(")");
    WRITE(" .\n");
    end_module();
    expect_value("small(1000000, 0)", 3000000);
    expect_native(1);

    size_t built = 0;
    EACH (piece, trial.machine->plan->partition->pieces)
        built += piece->size;
    cr_expect(built > 0 && built < DEPTH, "`large` should be left to the interpreter, and `step` should not");
}

static int pauses;

/* Native code has just come to a page of the nursery that it may not write to. */
static void collect_and_go_on(int signal, siginfo_t *cause, void *context)
{
    (void)signal, (void)context;
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (!heap_is_young(&trial.machine->store.heap, (Term)cause->si_addr & ~(Term)7))
        abort();
    collect_on_another_thread();
    pauses++;
    mprotect((void *)((uintptr_t)cause->si_addr / page * page), page, PROT_READ | PROT_WRITE);
}

/* `make` leaves its big numbers in new nodes alone, and `bury` overwrites the roots that held them. Neither calls into
 * the library after the last number is made, so the machine's own allocation pointer is still short of those nodes. */
Test(native, another_thread_may_collect_while_native_code_runs)
{
    WRITE("[List] op nil : -> List op cons : Int List -> List var L : List\n"
          "op make : Int -> List {strat: (1 0)}\n"
          "op bury : Int List -> List {strat: (1 2 0)}\n"
          "op sum : List -> Int op total : Int -> Int {strat: (1 0)}\n"
          "eq make(0) = nil . eq make(N) = cons(N * 10000000000000000000, make(N - 1)) .\n"
          "eq bury(0, L) = L . eq bury(N, L) = cons(N, bury(N - 1, cons(0, L))) .\n"
          "eq sum(nil) = 0 . eq sum(cons(I, L)) = I + sum(L) .\n"
          "eq total(0) = 0 . eq total(N) = sum(bury(600, make(N))) quo 10000000000000000000 .\n");
    end_module();
    expect_value("total(1)", 1);

    const Heap *heap = &trial.machine->store.heap;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = collect_and_go_on, .sa_flags = SA_SIGINFO}, NULL);
    cr_assert_eq(mprotect(heap->nursery, heap->nursery_size, PROT_READ), 0);
    expect_value("total(300)", 300 * 301 / 2);
    cr_expect_gt(pauses, 0);
    expect_native(1);
}
