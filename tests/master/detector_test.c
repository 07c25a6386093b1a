#include "master/detector.h"

#include <criterion/criterion.h>

enum { PATIENCE = 3 };

static unsigned times_found_silent(Detector *detector, unsigned beats)
{
    unsigned times = 0;
    while (beats--)
        times += detector_beat(detector);
    return times;
}

Test(detector, a_rank_that_is_heard_now_and_then_is_never_lost)
{
    Detector detector = {.patience = PATIENCE};
    for (int round = 0; round < 10; round++) {
        cr_expect_eq(times_found_silent(&detector, PATIENCE), 0);
        detector_hear(&detector);
    }
}

Test(detector, a_rank_is_found_silent_once_even_if_it_wakes)
{
    Detector detector = {.patience = PATIENCE};
    cr_expect_eq(times_found_silent(&detector, PATIENCE + 1), 1);

    detector_hear(&detector);
    cr_expect_eq(times_found_silent(&detector, 10 * PATIENCE), 0);
}

Test(detector, a_rank_that_cannot_be_heard_again_is_lost_at_the_next_beat)
{
    Detector detector = {.patience = PATIENCE};
    detector_despair(&detector);
    cr_expect(detector_beat(&detector));
}
