/* Binds the operators that a host computes to their declarations. */
#pragma once
#include "tram/elaborate/library.h"

/* For a module that has its operators, and no signature yet. Returns false, having reported why, if one cannot be. */
bool bind_host_operators(Library *library, Module *module, Place place);
