#include "tram/search/spread/welcome.h"

#include "tram/machine/state.h"
#include "tram/theory/value.h"

/* The target follows, then the condition if there is one, the archives to resume, and the stem if there is one. */
typedef struct {
    Reach reach;
    size_t depth, depth_limit;
    bool has_condition;
    uint64_t attempt;
    size_t resumed_count, stem_length;
} Welcome;

void welcome_write(const Explorer *explorer, Bytes *letter)
{
    const Query *query = explorer->tester->query;
    Exchange *exchange = explorer->router.post.exchange;
    const Log *log = &explorer->archive.log;
    Welcome welcome = {query->reach,
                       explorer->depth,
                       query->depth_limit,
                       query->such_that,
                       log->mark.attempt,
                       explorer->resumed.count,
                       log->stem ? strlen(log->stem) : 0};
    bytes_add(letter, &welcome, sizeof welcome);
    letter_add_term(letter, exchange, term_of_pattern(query->target));
    if (query->such_that)
        letter_add_term(letter, exchange, term_of_pattern(query->such_that));
    bytes_add(letter, explorer->resumed.items, welcome.resumed_count * sizeof(LogMark));
    bytes_add(letter, log->stem, welcome.stem_length);
}

void welcome_take_part(Machine *machine, Names *names, Exchange *exchange)
{
    Post post = {.exchange = exchange};
    const uint8_t *cursor = post_await_letter(&post, MEMBER_LEADER).bytes;
    Welcome welcome;
    bytes_read(&cursor, &welcome, sizeof welcome);
    Query query = {welcome.reach, SIZE_MAX, welcome.depth_limit, .slots.by_name = true};
    query.target = query_pattern(&machine->store, names, letter_read_term(&cursor, exchange), &query.slots);
    query.target_slot_count = query.slots.variables.count;
    if (welcome.has_condition)
        query.such_that = query_pattern(&machine->store, names, letter_read_term(&cursor, exchange), &query.slots);

    Tester tester = tester_of(machine, &query, &(SearchListener){0});
    Explorer explorer = explorer_of(&tester, NEW_ARRAY(Packer, 1), exchange, welcome.depth);
    explorer.resumed = log_marks_read(&cursor, welcome.resumed_count);
    explorer.archive.log.mark = (LogMark){welcome.attempt, .member = exchange->self};
    if (welcome.stem_length)
        explorer.archive.log.stem = format_string("%.*s", (int)welcome.stem_length, (const char *)cursor);
    post_drop_letter(&post, MEMBER_LEADER);
    explorer.router.post = post;
    for (;;)
        explorer_step(&explorer);
}
