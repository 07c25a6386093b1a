/* Usage: collector_host host-first|tram-first|incremental|tram-on-a-thread
 * A program that uses libgc itself. It is no Criterion test, because tram tells such a program by what it imports. */
#include "tram/tram.h"

#define GC_THREADS
#include <gc.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENGINE_LIMIT = 32 << 20, BLOCK_SIZE = 64 << 10, BLOCK_COUNT = 1500, MARK = 0x5a, FINALIZER_COUNT = 100 };

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static const char module_text[] =
    "mod! M { pr(INT + STRING) [List]\n"
    "  op nil : -> List op _::_ : Int List -> List\n"
    "  ops make hoard : Int List -> List {strat: (1 2 0)}\n"
    "  op sum : List Int -> Int {strat: (1 2 0)}\n"
    "  op double : String -> String {strat: (1 0)}\n"
    "  op churn : Int -> Int\n"
    "  vars N S : Int var L : List\n"
    "  eq make(N, L) = if N == 0 then L else make(N - 1, (N * 10000000000000000000) :: L) fi .\n"
    "  eq hoard(N, L) = hoard(N + 1, N :: L) .\n"
    "  eq sum(nil, S) = S . eq sum(N :: L, S) = sum(L, S + N) .\n"
    "  eq double(T:String) = double(T ++ T) .\n"
    "}\n";

/* Each of these is the only way to some of the host's blocks. */
static unsigned char *volatile in_static_data;
static unsigned char *volatile *unscanned; /* from malloc; the host pushes it as a root */

static GC_push_other_roots_proc push_earlier_roots;
static _Atomic int finalized;

static void expect(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false\n", line, condition);
    exit(EXIT_FAILURE);
}

static unsigned char *marked_block(void)
{
    unsigned char *block = GC_MALLOC_ATOMIC(BLOCK_SIZE);
    EXPECT(block != NULL);
    return memset(block, MARK, BLOCK_SIZE);
}

/* Collects, and overwrites what was freed. */
static void collect(void)
{
    GC_gcollect();
    for (int i = 0; i < 200; i++)
        memset(marked_block(), 0, BLOCK_SIZE);
}

static void push_own_roots(void)
{
    GC_push_all_eager((void *)unscanned, (void *)(unscanned + 1));
    push_earlier_roots();
}

static void *no_memory(size_t size)
{
    (void)size;
    return NULL;
}

static void warn(char *format, GC_word argument) // NOLINT(readability-non-const-parameter): libgc fixes the type
{
    (void)format, (void)argument;
}

static void finalize(void *object, void *context)
{
    (void)object, (void)context;
    finalized++;
}

/* Returns the host's data, three times an engine's limit, held only by pointers into the middle of its blocks. */
static unsigned char **start_host(void)
{
    GC_INIT();
    GC_set_oom_fn(no_memory);
    GC_set_warn_proc(warn);
    GC_set_free_space_divisor(4);
    GC_set_min_bytes_allocd(1000);
    unscanned = calloc(1, sizeof *unscanned);
    push_earlier_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(push_own_roots);

    *unscanned = marked_block();
    in_static_data = marked_block();
    unsigned char **data = GC_MALLOC(BLOCK_COUNT * sizeof *data);
    for (int i = 0; i < BLOCK_COUNT; i++)
        data[i] = marked_block() + 100;
    for (int i = 0; i < FINALIZER_COUNT; i++)
        GC_REGISTER_FINALIZER(GC_MALLOC(16), finalize, NULL, NULL, NULL);
    return data;
}

static void expect_host_is_whole(unsigned char *const *data)
{
    collect();
    EXPECT(*in_static_data == MARK && **unscanned == MARK);
    for (int i = 0; i < BLOCK_COUNT; i++)
        EXPECT(*data[i] == MARK);
    EXPECT(GC_get_oom_fn() == no_memory && GC_get_warn_proc() == warn && GC_get_free_space_divisor() == 4);
    EXPECT(finalized > FINALIZER_COUNT / 2);
}

static TramTerm *churn(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)module, (void)count;
    expect_host_is_whole(context);
    return tram_keep(arguments[0]);
}

static Tram *start_engine(void *context)
{
    Tram *tram = tram_new(&(TramHost){.context = context, .memory_limit = ENGINE_LIMIT, .interpret = true});
    EXPECT(tram != NULL);
    return tram;
}

static TramTerm *reduced(Tram *tram, const char *text)
{
    TramModule *module = tram_module(tram, "M");
    return tram_reduce(module, tram_parse(module, text));
}

static bool prints(const TramTerm *term, const char *wanted)
{
    char *text = tram_print(term);
    bool same = text && strcmp(text, wanted) == 0;
    free(text);
    return same;
}

static void expect_engine_works(Tram *tram, unsigned char **data)
{
    EXPECT(tram_define(tram, "M", "churn", churn, data));
    EXPECT(tram_run_text(tram, "m.cafe", module_text, strlen(module_text)));
    TramTerm *kept = reduced(tram, "\"ab\" ++ \"cd\"");
    for (int round = 0; round < 10; round++)
        EXPECT(prints(reduced(tram, "sum(make(20000, nil), 0)"), "2000100000000000000000000000"));
    EXPECT(prints(reduced(tram, "sum(make(100, nil), churn(7))"), "50500000000000000000007"));
    /* The limit holds for many small blocks and for a few large ones. */
    EXPECT(!reduced(tram, "hoard(0, nil)") && tram_status(tram) == TRAM_OUT_OF_MEMORY);
    EXPECT(!reduced(tram, "double(\"ab\")") && tram_status(tram) == TRAM_OUT_OF_MEMORY);
    collect();
    EXPECT(prints(kept, "\"abcd\""));
    EXPECT(prints(reduced(tram, "sum(make(3, nil), 0)"), "60000000000000000000"));
}

static void *work_beside(void *data)
{
    Tram *tram = start_engine(data);
    expect_engine_works(tram, data);
    tram_free(tram);
    return NULL;
}

int main(int count, char **words)
{
    EXPECT(count == 2);
    if (strcmp(words[1], "incremental") == 0)
        GC_enable_incremental();
    Tram *tram = strcmp(words[1], "tram-first") == 0 ? start_engine(NULL) : NULL;
    unsigned char **data = start_host();

    if (strcmp(words[1], "tram-on-a-thread") == 0) {
        pthread_t thread;
        EXPECT(pthread_create(&thread, NULL, work_beside, data) == 0);
        for (int i = 0; i < 20; i++)
            collect();
        pthread_join(thread, NULL);
    } else {
        tram = tram ? tram : start_engine(data);
        expect_engine_works(tram, data);
        expect_host_is_whole(data);
        tram_free(tram);
    }

    expect_host_is_whole(data);
    EXPECT(GC_get_min_bytes_allocd() == 1000);
    EXPECT(GC_get_heap_size() < (size_t)BLOCK_COUNT * BLOCK_SIZE + 8 * (size_t)ENGINE_LIMIT);
    return EXIT_SUCCESS;
}
