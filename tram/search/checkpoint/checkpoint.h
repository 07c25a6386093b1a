/* Checkpoints: what a long search saves between levels, so that a later run of the same text can go on from there.
 *
 * This is the leader's part. The files of one search share a stem, which is a hash of the text and of the place in it:
 *
 *     STEM.checkpoint         the manifest
 *     STEM.ATTEMPT.MEMBER     a member's archive of states or, with a number that no member has, the leader's trail
 *
 * A run that resumes writes logs of its own, and its manifest names the earlier ones too. All go when the search ends.
 *
 * Invariant: a checkpoint is used only if every byte of it is as it was written, for this text and this release. No
 * trouble with one is an error, since the search can do without. */
#pragma once
#include "tram/search/checkpoint/folder.h"
#include "tram/search/checkpoint/manifest.h"
#include "tram/search/spread/trail.h"

void checkpoint_notice_source(CheckpointFolder *folder, const Source *source);
/* Warns that something saves none. */
void checkpoint_tell_unsaved(const CheckpointFolder *folder, const char *what);

typedef struct {
    CheckpointFolder *folder;
    const char *stem;
    Manifest manifest;
    bool resumes;
    size_t inherited_archives; /* those of the manifest that earlier runs wrote */
    Log trail;
    size_t trail_saved; /* states */
    double due;         /* on the clock */
} Checkpoint;

/* For the search of that number within the command. If it finds one to resume, the manifest is that one's. NULL, after
 * a warning, if the folder cannot be used. */
Checkpoint *checkpoint_open(CheckpointFolder *folder, Machine *machine, size_t search);
/* Adds the saved steps to a trail that has some of the first. */
void checkpoint_read_trail(Checkpoint *checkpoint, Trail *trail);

bool checkpoint_is_due(const Checkpoint *checkpoint);
/* `archives` have been synced, with all the states up to the level that begins at `standpoint`. That began at `since`
 * on the clock. */
void checkpoint_save(Checkpoint *checkpoint, const Log *archives, size_t count, const Trail *trail,
                     Standpoint standpoint, double since);
/* Whether it has given up saving, after a warning. */
bool checkpoint_has_failed(const Checkpoint *checkpoint);
/* The search is over. */
void checkpoint_remove(Checkpoint *checkpoint);
