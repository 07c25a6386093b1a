/* Builds a module from its draft. Each function returns NULL, having reported why, if the draft is wrong. */
#pragma once
#include "tram/elaborate/library.h"

Module *build_module(Library *library, const ModuleDraft *draft);
/* A module that adds the declarations of a passage to `base`. layer.h builds one from terms instead. */
Module *build_layer(Library *library, Module *base, const char *title, const ModuleDraft *draft);
