/* Cells: what the chart's two files share. beginning.c offers what a token can begin, and chart.c extends that. */
#pragma once
#include "tram/syntax/chart.h"

/* The work on the readings that start at one token, in one context. */
typedef struct {
    Chart *chart;
    struct Context *context;
    size_t start;
    Reading *pending; /* yet to be tried as a first argument; shortest first */
} Cell;

/* In chart.c. */

/* Adds a reading to those that are pending, or merges it with one that any context would treat alike. */
void cell_offer(Cell *cell, const Reading *reading);
/* Offers each reading of these forms, which begin with the cell's token. */
void cell_begin_forms(Cell *cell, const Forms *forms);

/* In beginning.c. */

/* Offers all that the cell's token can begin. */
void cell_begin(Cell *cell);
/* Finds the variables that the phrase itself declares. */
void chart_declare_variables(Chart *chart);

/* Notes that a reading has come up to that token. */
static inline void chart_reach(Chart *chart, size_t position)
{
    if (position > chart->furthest)
        chart->furthest = position;
}
