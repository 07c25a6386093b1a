#include "worker/info.h"

#include <criterion/criterion.h>

static Packet *result_for(uint32_t fork_id)
{
    return packet_new((Message){.kind = MESSAGE_RESULT, .fork_id = fork_id}, NULL, 0);
}

Test(info, results_find_their_entries_in_any_order)
{
    enum { FORKS = 100 };
    Info info = {0};
    uint32_t records[FORKS];
    Packet *results[FORKS];
    for (int i = 0; i < FORKS; i++)
        records[i] = info_add(&info);

    for (int i = FORKS; i-- > 0;)
        cr_expect(info_answer(&info, results[i] = result_for(records[i])));

    for (int i = 0; i < FORKS; i++) {
        cr_expect_eq(info.records[records[i]].result, results[i]);
        info_remove(&info, records[i]);
    }
    cr_expect_eq(info.count, 0);
    info_clear(&info);
}

Test(info, a_result_that_nothing_awaits_is_refused)
{
    Info info = {0};
    uint32_t fork_id = info_add(&info);
    cr_assert(info_answer(&info, result_for(fork_id)));

    const uint32_t answered_unused_absent[] = {fork_id, fork_id + 1, UINT32_MAX};
    for (int i = 0; i < 3; i++) {
        Packet *result = result_for(answered_unused_absent[i]);
        cr_expect_not(info_answer(&info, result));
        free(result);
    }
    info_clear(&info);
}

Test(info, the_table_does_not_grow_with_the_length_of_a_run)
{
    Info info = {0};
    info_add(&info);
    uint32_t capacity = info.capacity;

    for (int i = 0; i < 10000; i++)
        info_remove(&info, info_add(&info));

    cr_expect_eq(info.capacity, capacity);
    info_clear(&info);
}

static uint32_t add_taken_by(Info *info, RankId taker)
{
    uint32_t fork_id = info_add(info);
    info->records[fork_id].taker = taker;
    return fork_id;
}

Test(info, a_loss_settles_the_forks_that_were_or_may_have_been_with_that_rank)
{
    Info info = {0};
    View *view = view_new(4, 4);
    uint32_t kept = add_taken_by(&info, 1), lost = add_taken_by(&info, 2);
    uint32_t moved = add_taken_by(&info, 1), moved_late = add_taken_by(&info, 1);
    info_move(&info, &(Message){.fork_id = moved}, view);
    cr_expect_not(info_is_settled(&info, moved));

    view_next(view);
    view_change(view, 2, STANDING_DEAD);
    info_lose(&info, view);
    info_move(&info, &(Message){.fork_id = moved_late}, view);

    cr_expect_not(info_is_settled(&info, kept));
    cr_expect(info_is_settled(&info, lost));
    cr_expect(info_is_settled(&info, moved));
    cr_expect(info_is_settled(&info, moved_late));
    info_clear(&info);
    free(view);
}

Test(info, a_late_result_does_not_answer_the_next_fork_with_that_id)
{
    Info info = {0};
    uint32_t fork_id = info_add(&info);
    info.records[fork_id].serial = 1;

    Packet *late = result_for(fork_id);
    cr_expect_not(info_answer(&info, late));
    free(late);
    info_clear(&info);
}
