/* Pages straight from the kernel, for stacks and for the spaces of a heap. */
#pragma once
#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

/* Address space that costs memory only where it is touched. NULL if there is none. */
void *reserve_pages(size_t size);
/* Gives the memory back, and keeps the addresses. */
void discard_pages(void *pages, size_t size);
void release_pages(void *pages, size_t size);
/* Asks for huge pages wherever a whole one fits. */
void advise_huge_pages(char *start, size_t size);
