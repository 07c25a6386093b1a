/* What generated C starts with, after term/term.h, addresses.h and the OFFSET_ macros. The library does not include it.
 *
 * The machine's busiest fields live in registers while native code runs. They
 * are put back for each call into the library, and fetched again after it. */
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define PINNED(declaration, x86, arm) register declaration __asm__(x86)
#elif defined(__aarch64__) && !defined(__clang__)
#define PINNED(declaration, x86, arm) register declaration __asm__(arm)
#else
#define PINNED(declaration, x86, arm) static _Thread_local declaration
#endif

PINNED(char *machine, "r12", "x25");
PINNED(int64_t fuel, "r13", "x26");
PINNED(Term *top, "r14", "x27");
PINNED(Term *next, "r15", "x28");

#define FIELD(Type, name) (*(Type *)(machine + OFFSET_##name))
#define ADDRESS(index) (FIELD(void **, ADDRESSES)[index])
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define OFTEN(condition) __builtin_expect_with_probability(!!(condition), 1, 0.75)
#ifdef __clang__
#define COLD
#else
#define COLD __attribute__((cold))
#endif
#define FULL RARELY(next > FIELD(Term *, LIMIT))
#define ARGUMENT(term, index) (term_node(term)->arguments[index])
#define HEADER(symbol, sort, flags, size)                                                                              \
    ((Term)(symbol) | (Term)(sort) << 32 | (Term)(flags) << 48 | (Term)(size) << 56)
#define SAVE() (FIELD(Term *, NEXT) = next, FIELD(Term *, TOP) = top, FIELD(int64_t, FUEL) = fuel)
#define FETCH() (next = FIELD(Term *, NEXT), top = FIELD(Term *, TOP), fuel = FIELD(int64_t, FUEL))

/* The callee's operands lie just above the roots. */
static __attribute__((noinline)) Term call_out(unsigned callee, const void *data)
{
    SAVE();
    Term result = ((Term(*)(char *, const void *))ADDRESS(callee))(machine, data);
    FETCH();
    return result;
}

static __attribute__((noinline, cold)) Term safe_point(Term kept)
{
    return call_out(ADDRESS_POLL, (void *)kept);
}

static __attribute__((noinline, cold)) Term apply_slowly(unsigned instruction, Term left, Term right)
{
    top[0] = left;
    top[1] = right;
    return call_out(ADDRESS_APPLY, ADDRESS(instruction));
}

TERM_INLINE void refund(void)
{
    FIELD(uint64_t, REFUNDS)++;
}

TERM_INLINE Term force(Term term)
{
    return term_node(term)->symbol == SYMBOL_INDIRECTION ? ARGUMENT(term, 0) : call_out(ADDRESS_FORCE, (void *)term);
}

TERM_INLINE bool equal(Term left, Term right)
{
    if (left == right || !(term_is_node(left) || term_is_node(right)))
        return left == right;
    top[0] = left;
    return call_out(ADDRESS_EQUAL, (void *)right);
}

TERM_INLINE unsigned sort_of(Term term)
{
    term = term_follow(term);
    if (term_is_node(term))
        return term_node(term)->sort;
    return term_is_small(term) ? small_sort(term) : ((const SortId *)ADDRESS(ADDRESS_CONSTANT_SORTS))[term >> 3];
}

/* `row` is where the upper sort's bits start. */
TERM_INLINE bool sort_in_row(unsigned sort, unsigned row)
{
    return ((const uint64_t *)ADDRESS(ADDRESS_SORT_ORDER))[row + sort / 64] >> sort % 64 & 1;
}

/* The library's way into a routine. The pinned registers are its callers' too, so they are restored. */
#define ENTRY(name, call)                                                                                              \
    static Term name(char *entered, const Term *arguments)                                                             \
    {                                                                                                                  \
        char *outer_machine = machine;                                                                                 \
        int64_t outer_fuel = fuel;                                                                                     \
        Term *outer_top = top, *outer_next = next;                                                                     \
        machine = entered;                                                                                             \
        FETCH();                                                                                                       \
        Term result = call;                                                                                            \
        SAVE();                                                                                                        \
        machine = outer_machine;                                                                                       \
        fuel = outer_fuel;                                                                                             \
        top = outer_top;                                                                                               \
        next = outer_next;                                                                                             \
        return result;                                                                                                 \
    }
