/* The front rank's care of the spans: it deals them, and deals again those of a rank that is lost.
 *
 * What that rank had sent of an unfinished span is dropped from the transcript, and every rank is told of the VACANCY.
 * One that is still on its way to that span claims it as it would any other. The rest read the text again once they are
 * free. */
#include "worker/state.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void need_memory(bool found)
{
    if (!found)
        errx(EXIT_FAILURE, "error: out of memory for the table of spans");
}

void dealing_begin(Worker *worker)
{
    const View *view = view_of(worker);
    need_memory((worker->dealer = dealer_new(worker->job->start.section / 2)));
    for (RankId rank = 0; rank < view->size; rank++)
        if (starts_with_span(worker, rank))
            need_memory(dealer_give(worker->dealer, (Hand){first_span_of(worker, rank), 1}, rank));
    dealing_warn_of_deaths(worker);
}

void dealing_answer_claim(Worker *worker, const Message *claim)
{
    /* Nothing takes the front rank's place, so it leaves a span that a rank has died in to any other. */
    bool wary = claim->from == RANK_FRONT && view_count(view_of(worker)) > 1;
    Hand hand = dealer_choose(worker->dealer, (Hand){claim->position.section / 2, (uint32_t)claim->count}, wary);
    need_memory(dealer_give(worker->dealer, hand, claim->from));
    Message spans = {.kind = MESSAGE_SPANS, .position.section = section_of_span(hand.first), .count = hand.count};
    spans.ticket = hand.count ? dealer_deaths(worker->dealer, hand.first) : 0;
    mailbox_send_message(&worker->mailbox, claim->from, spans);
}

static void call_for_ranks(Worker *worker)
{
    uint32_t span = dealer_next_vacancy(worker->dealer, 0);
    if (span == NO_SPAN)
        return;
    for (; span != NO_SPAN; span = dealer_next_vacancy(worker->dealer, span + 1))
        transcript_redo(&worker->transcript, section_of_span(span));
    mailbox_broadcast(&worker->mailbox, packet_new((Message){.kind = MESSAGE_VACANCY}, NULL, 0));
    mailbox_send_message(&worker->mailbox, RANK_FRONT, (Message){.kind = MESSAGE_VACANCY});
}

void dealing_find_searcher(Worker *worker)
{
    const Transcript *transcript = &worker->transcript;
    if (transcript->path && is_span(transcript->searched) && dealer_reopen(worker->dealer, transcript->searched / 2))
        call_for_ranks(worker);
}

void dealing_warn_of_deaths(Worker *worker)
{
    const View *view = view_of(worker);
    const TramHost *host = worker->transcript.host;
    for (RankId rank = 0; rank < view->size; rank++) {
        if (view->seats[rank].standing != STANDING_DEAD || view->seats[rank].since <= worker->view_warned_of)
            continue;
        char message[128];
        snprintf(message, sizeof message, "rank %d is lost: it has died or stopped, and the others take over its work",
                 rank);
        host->diagnose(host->context, &(TramDiagnostic){.severity = TRAM_WARNING, .message = message});
    }
    worker->view_warned_of = view->number;
}

/* It has no place if every rank died before it had read so far. */
static TramDiagnostic place_of(Worker *worker, uint32_t span)
{
    for (Packet *suspect = worker->suspects.first; suspect; suspect = suspect->next)
        if (suspect->message.position.section == section_of_span(span))
            return diagnostic_in(suspect);
    const Job *job = worker->job;
    return (TramDiagnostic){.file = job->separately && span < job->path_count ? job->paths[span] : NULL};
}

static void condemn(Worker *worker, uint32_t span)
{
    char message[128];
    snprintf(message, sizeof message, "%d ranks were lost in turn while they ran this %s, so it is not tried again",
             SPAN_DEATHS_MOST + 1, worker->job->separately ? "file" : "command or passage");
    TramDiagnostic error = place_of(worker, span);
    error.severity = TRAM_ERROR;
    error.status = TRAM_FAILED;
    error.message = message;
    uint32_t section = section_of_span(span);
    transcript_redo(&worker->transcript, section);
    output_record(worker, diagnostic_packet(section, &error));
    output_record(worker, packet_new((Message){.kind = MESSAGE_FAILED, .position.section = section}, NULL, 0));
}

void dealing_change_view(Worker *worker)
{
    const View *view = view_of(worker);
    dealing_warn_of_deaths(worker);
    bool has_lost = false;
    for (RankId rank = 0; rank < view->size; rank++) {
        if (view_gains(view, rank))
            files_welcome(&worker->files, rank);
        if (!view_loses(view, rank))
            continue;
        has_lost = true;
        transcript_lose(&worker->transcript, rank);
        uint32_t killer = dealer_lose(worker->dealer, rank, view->seats[rank].standing == STANDING_DEAD);
        if (killer != NO_SPAN)
            condemn(worker, killer);
    }
    if (has_lost) {
        call_for_ranks(worker);
        dealing_find_searcher(worker);
    }
}
