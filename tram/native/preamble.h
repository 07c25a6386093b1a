/* What generated C starts with, after the OFFSET_ macros, passes.h, term/term.h and addresses.h.
 * The library does not include it.
 *
 * Native code uses four of the machine's fields all the time: the machine itself, the `fuel` that is left until the
 * next poll, the `top` of the roots and the `next` free word of the nursery. There are two conventions for them.
 * Neither keeps anything in a piece's own variables, since pieces call one another. */
#pragma once

#define FIELD(Type, name) (*(Type *)(machine + OFFSET_##name))
/* All the parameters that a function may have are passed in registers, so one that has fewer ignores the rest. */
#define APPLY(function)                                                                                                \
    ((Term(*) TAKES(Term, Term, Term, Term, Term))function) WITH(top[0], top[1], top[2], top[3], top[4])

#if !defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))

/* GCC can reserve registers for them. They are stored for each call into the library, and fetched again after it. */
#define CONVENTION CONVENTION_REGISTERS
#ifdef __x86_64__
#define RESERVED(declaration, x86, arm) register declaration __asm__(x86)
#else
#define RESERVED(declaration, x86, arm) register declaration __asm__(arm)
#endif
RESERVED(char *machine, "r12", "x25");
RESERVED(int64_t fuel, "r13", "x26");
RESERVED(Term *top, "r14", "x27");
RESERVED(Term *next, "r15", "x28");

#define TAKES(...) (__VA_ARGS__)
#define WITH(...) (__VA_ARGS__)
#define SAVE() (FIELD(Term *, NEXT) = next, FIELD(Term *, TOP) = top, FIELD(int64_t, FUEL) = fuel)
#define FETCH() (next = FIELD(Term *, NEXT), top = FIELD(Term *, TOP), fuel = FIELD(int64_t, FUEL))
#define COLD __attribute__((cold))

/* The library's way into any routine. Its C code has other uses for the reserved registers, so they are restored. */
static Term enter(char *entered, void *function)
{
    char *outer_machine = machine;
    int64_t outer_fuel = fuel;
    Term *outer_top = top, *outer_next = next;
    machine = entered;
    FETCH();
    Term result = APPLY(function);
    SAVE();
    machine = outer_machine;
    fuel = outer_fuel;
    top = outer_top;
    next = outer_next;
    return result;
}

#else

/* Elsewhere the machine is each function's first parameter, and the other three stay in it. */
#define CONVENTION CONVENTION_PARAMETER
#define fuel FIELD(int64_t, FUEL)
#define top FIELD(Term *, TOP)
#define next FIELD(Term *, NEXT)

#define TAKES(...) (char *machine, ##__VA_ARGS__)
#define WITH(...) (machine, ##__VA_ARGS__)
#define SAVE()
#define FETCH()
#define COLD

static Term enter(char *machine, void *function)
{
    return APPLY(function);
}

#endif

#define ADDRESS(index) (FIELD(void **, ADDRESSES)[index])
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define OFTEN(condition) __builtin_expect_with_probability(!!(condition), 1, 0.75)
#define FULL RARELY(next > FIELD(Term *, LIMIT))
#define REFUND() (FIELD(uint64_t, REFUNDS)++)
#define ARGUMENT(term, index) (term_node(term)->arguments[index])
#define HEADER(symbol, sort, flags, size)                                                                              \
    ((Term)(symbol) | (Term)(sort) << 32 | (Term)(flags) << 48 | (Term)(size) << 56)

/* A function that needs the machine is declared with TAKES and called with WITH, as these macros do. */
#define CALL_OUT(...) call_out WITH(__VA_ARGS__)
#define COMPUTE(...) compute WITH(__VA_ARGS__)
#define PERFORM(...) perform WITH(__VA_ARGS__)
#define SAFE_POINT(...) safe_point WITH(__VA_ARGS__)
#define APPLY_SLOWLY(...) apply_slowly WITH(__VA_ARGS__)
#define FORCE(...) force WITH(__VA_ARGS__)
#define EQUAL(...) equal WITH(__VA_ARGS__)
#define SORT_OF(...) sort_of WITH(__VA_ARGS__)

/* The callee's operands lie just above the roots. */
static __attribute__((noinline)) Term call_out TAKES(unsigned callee, const void *data)
{
    SAVE();
    Term result = ((Term(*)(char *, const void *))ADDRESS(callee))(machine, data);
    FETCH();
    return result;
}

/* Returns `kept`, wherever it has moved to. */
static __attribute__((noinline, cold)) Term safe_point TAKES(Term kept)
{
    return CALL_OUT(ADDRESS_POLL, (void *)kept);
}

/* Calls the service of the instruction whose address has that index, on the operands just above the roots. */
TERM_INLINE Term serve TAKES(unsigned index, unsigned count)
{
    const char *instruction = ADDRESS(index);
    Term *operands = top;
    top += count;
    SAVE();
    Term result =
        (*(Term(**)(char *, const char *, Term *))(instruction + OFFSET_SERVICE))(machine, instruction, operands);
    FETCH();
    top = operands;
    return result;
}

static __attribute__((noinline)) Term compute TAKES(unsigned index, unsigned count)
{
    return serve WITH(index, count);
}

/* The code that follows counts on there being room in the nursery. */
static __attribute__((noinline)) Term perform TAKES(unsigned index, unsigned count)
{
    Term result = serve WITH(index, count);
    return FULL ? SAFE_POINT(result) : result;
}

static __attribute__((noinline, cold, noreturn)) void abandon TAKES()
{
    CALL_OUT(ADDRESS_ABANDON, 0);
    __builtin_unreachable();
}

static __attribute__((noinline, cold)) Term apply_slowly TAKES(unsigned instruction, Term left, Term right)
{
    top[0] = left;
    top[1] = right;
    return CALL_OUT(ADDRESS_APPLY, ADDRESS(instruction));
}

TERM_INLINE Term force TAKES(Term term)
{
    return term_node(term)->symbol == SYMBOL_INDIRECTION ? ARGUMENT(term, 0) : CALL_OUT(ADDRESS_FORCE, (void *)term);
}

/* Whether two strings, or two identifiers, differ in length or at an end. The words are those of a Literal. */
TERM_INLINE bool texts_differ(const Node *one, const Node *other)
{
    Term length = one->arguments[0];
    const char *bytes = (const char *)one->arguments[1], *others = (const char *)other->arguments[1];
    return length != other->arguments[0] ||
           (length && (bytes[0] != others[0] || bytes[length - 1] != others[length - 1]));
}

/* Whether two different words are unequal terms, as far as their tops show. */
TERM_INLINE bool tops_differ(Term left, Term right)
{
    if ((term_is_node(left) && term_node(left)->flags) || (term_is_node(right) && term_node(right)->flags))
        return false;
    const Node *one = term_node(left), *other = term_node(right);
    if (!term_is_node(left | right) || one->symbol != other->symbol || one->size != other->size)
        return true;
    return (one->symbol == SYMBOL_STRING || one->symbol == SYMBOL_IDENTIFIER) && texts_differ(one, other);
}

/* Reduced terms most often differ at their tops, or at those of the first arguments that are not one word.
 * To follow the last argument, as along a numeral, needs no stack. The library compares the rest. */
static __attribute__((noinline)) bool equal_nodes TAKES(Term left, Term right)
{
    while (!tops_differ(left, right)) {
        const Node *one = term_node(left), *other = term_node(right);
        if (!term_is_node(left | right) || one->flags | other->flags || !one->size)
            goto ask;
        unsigned i = 0, last = one->size - 1;
        while (i < last && one->arguments[i] == other->arguments[i])
            i++;
        if (one->arguments[i] == other->arguments[i])
            return true;
        if (i < last && tops_differ(one->arguments[i], other->arguments[i]))
            return false;
        if (i < last)
            goto ask;
        left = one->arguments[i];
        right = other->arguments[i];
    }
    return false;
ask:
    top[0] = left;
    return CALL_OUT(ADDRESS_EQUAL, (void *)right);
}

TERM_INLINE bool equal TAKES(Term left, Term right)
{
    return left == right || (RARELY(term_is_node(left) || term_is_node(right)) && equal_nodes WITH(left, right));
}

TERM_INLINE unsigned sort_of TAKES(Term term)
{
    term = term_follow(term);
    if (term_is_node(term))
        return term_node(term)->sort;
    return term_is_small(term) ? small_sort(term) : ((const SortId *)ADDRESS(ADDRESS_CONSTANT_SORTS))[term >> 3];
}

/* Whether the sort is among the 64 from `first` on, and has its bit set. */
TERM_INLINE bool sort_among(Term sort, Term first, Term bits)
{
    return sort - first < 64 && bits >> (sort - first) & 1;
}

/* Sequences. Those that are not trees need no call of the library: see machine/matching/seek.h. */

#define NOT_FLAT ((Term)-1)
#define HAS_TOP(term, top) (term_is_node(term) && term_node(term)->symbol == (top))
#define HAS_VALUE(term, value) ((term) == (value) || (term_is_node(value) && equal_nodes WITH(term, value)))

TERM_INLINE Term flat_length(Term sequence, SymbolId symbol, Term empty)
{
    if (!HAS_TOP(sequence, symbol))
        return sequence != empty;
    return term_node(sequence)->flags & NODE_TREE ? NOT_FLAT : term_node(sequence)->size;
}

/* As service_element. */
TERM_INLINE Term flat_element(Term list, Term length, Term index, Term from_end)
{
    if (index + (from_end ? from_end : 1) > length)
        return TERM_NONE;
    return length == 1 ? list : ARGUMENT(list, from_end ? length - from_end : index);
}

/* The most elements to scan for a value. Past that a binary search is better, and soon if each test calls the library.
 */
TERM_INLINE Term scan_limit(Term value)
{
    return !term_is_node(value) ? ARITY_LIMIT : term_node(value)->flags ? 4 : 24;
}

/* The start of a loop is a safe point, so the library is called too when a poll is due. */
#define MAY_SCAN(length) ((length) != NOT_FLAT && fuel > 0 && !FULL)

/* Sets a cursor to the first element `e`, from `start` on, that passes the test. */
#define SCAN(sequence, length, leaf, ahead, index, element, none, start, test)                                         \
    fuel--, REFUND();                                                                                                  \
    for (Term at = start;; at++) {                                                                                     \
        if (at >= length)                                                                                              \
            goto none;                                                                                                 \
        Term e = length == 1 ? sequence : ARGUMENT(sequence, at);                                                      \
        if (test) {                                                                                                    \
            leaf = sequence, ahead = term_of_small(length - at - 1), index = term_of_small(at), element = e;           \
            break;                                                                                                     \
        }                                                                                                              \
    }

/* A small integer is twice its value, and one more. */
#define NEXT(leaf, ahead, index, element, loop)                                                                        \
    if (OFTEN(ahead != term_of_small(0))) {                                                                            \
        element = ARGUMENT(leaf, term_node(leaf)->size - term_small(ahead)), ahead -= 2, index += 2;                   \
        goto loop;                                                                                                     \
    }
