#include "master/view.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static View *view;

static void set_up(void)
{
    view = view_new(4, 3);
}

static void tear_down(void)
{
    free(view);
}

TestSuite(view, .init = set_up, .fini = tear_down);

static void change(RankId rank, Standing standing)
{
    view_next(view);
    view_change(view, rank, standing);
}

static Admission admit(RankId from, RankId to, uint32_t sent_in)
{
    return view_admit(view, to, &(Message){.from = from, .view = sent_in});
}

Test(view, the_first_view_gains_and_loses_nobody)
{
    cr_expect_eq(view_count(view), 3);
    for (RankId rank = 0; rank < view->size; rank++)
        cr_expect_not(view_gains(view, rank) || view_loses(view, rank));
}

Test(view, a_view_tells_its_own_changes_from_earlier_ones)
{
    change(1, STANDING_DEAD);
    change(2, STANDING_ABSENT);
    view_change(view, 3, STANDING_MEMBER);

    cr_expect_not(view_loses(view, 1));
    cr_expect(view_loses(view, 2));
    cr_expect(view_gains(view, 3));
    cr_expect_eq(view_count(view), 2);
}

Test(view, a_message_waits_for_the_view_that_it_was_sent_in)
{
    cr_expect_eq(admit(3, 0, 1), ADMISSION_HOLD);
    change(3, STANDING_MEMBER);
    cr_expect_eq(admit(3, 0, 1), ADMISSION_DELIVER);
}

Test(view, a_loss_drops_only_what_passes_to_or_from_the_lost_rank)
{
    change(1, STANDING_DEAD);

    cr_expect_eq(admit(1, 0, 0), ADMISSION_DROP);
    cr_expect_eq(admit(0, 1, 0), ADMISSION_DROP);
    cr_expect_eq(admit(2, 0, 0), ADMISSION_DELIVER);
}

Test(view, a_rank_that_comes_back_has_no_part_in_its_earlier_messages)
{
    change(2, STANDING_ABSENT);
    change(2, STANDING_MEMBER);

    cr_expect_eq(admit(2, 0, 0), ADMISSION_DROP);
    cr_expect_eq(admit(0, 2, 0), ADMISSION_DROP);
    cr_expect_eq(admit(2, 0, 2), ADMISSION_DELIVER);
}
