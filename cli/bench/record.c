#include "cli/bench/record.h"

#include "cli/bench/files.h"
#include "cli/json_text.h"
#include "cli/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "tram-bench"
/* Starting a process varies by about this much, so a smaller loss says nothing. */
#define NOISE_SECONDS 0.01

enum { FORMAT_VERSION = 1, NUMBER_STYLE = JSON_REAL_PRECISION(6) };

static json_t *only_if(bool known, json_t *value)
{
    if (known)
        return value;
    json_decref(value);
    return json_null();
}

/* Every row has every key, so that these are also the columns of the CSV. */
static json_t *fields_of(const Row *row)
{
    bool figures = row_has_figures(row);
    json_t *fields = need(json_object());
    json_object_set_new(fields, "file", json_text(row->file));
    json_object_set_new(fields, "ranks", json_integer(row->ranks));
    json_object_set_new(fields, "outcome", json_string(outcome_name(row->outcome)));
    json_object_set_new(fields, "median_seconds", only_if(figures, json_real(row->median)));
    json_object_set_new(fields, "least_seconds", only_if(figures, json_real(row->least)));
    json_object_set_new(fields, "most_seconds", only_if(figures, json_real(row->most)));
    json_object_set_new(fields, "spread", only_if(figures, json_real(row->spread)));
    json_object_set_new(fields, "rewrites", only_if(figures, json_integer((json_int_t)row->rewrites)));
    json_object_set_new(fields, "rewrites_per_second", figures ? json_real(row_rate(row)) : json_null());
    json_object_set_new(fields, "peak_memory_bytes", only_if(figures, json_integer((json_int_t)row->memory)));
    json_object_set_new(fields, "speed_up", only_if(row->speed_up > 0, json_real(row->speed_up)));
    json_object_set_new(fields, "efficiency", only_if(row->speed_up > 0, json_real(row->efficiency)));
    json_object_set_new(fields, "baseline_seconds", only_if(row->baseline > 0, json_real(row->baseline)));
    json_object_set_new(fields, "regressed", only_if(row->baseline > 0, json_boolean(row->regressed)));
    json_object_set_new(fields, "message", only_if(!figures, json_text(row->message)));
    return fields;
}

void write_json(FILE *stream, const Batch *batch)
{
    const Method *method = &batch->method;
    json_t *results = json_array();
    for (const Row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        json_t *fields = fields_of(row), *runs = json_array();
        for (size_t i = 0; row_has_figures(row) && i < method->repeats; i++)
            json_array_append_new(runs, json_real(row->seconds[i]));
        json_object_set_new(fields, "seconds", runs);
        json_array_append_new(results, fields);
    }
    json_t *document = need(json_pack(
        "{ss si ss ss s{so si} s{sI sI sf sb} sb so}", "format", FORMAT_NAME, "version", FORMAT_VERSION, "tram",
        TRAM_VERSION, "date", batch->date, "machine", "processor", json_text(batch->processor), "cores", batch->cores,
        "method", "warmup", (json_int_t)method->warm_ups, "repeat", (json_int_t)method->repeats, "timeout",
        method->time_limit, "interpret", method->interpret, "complete", batch->complete, "results", results));
    json_dumpf(document, stream, JSON_INDENT(2) | NUMBER_STYLE);
    fputc('\n', stream);
    json_decref(document);
}

static void write_csv_text(FILE *stream, const char *text)
{
    /* A spreadsheet would run a cell that starts so as a formula. */
    fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

static void write_csv_line(FILE *stream, const Row *row, bool headings)
{
    json_t *fields = fields_of(row), *value;
    const char *key, *separator = "";
    json_object_foreach (fields, key, value) {
        fputs(separator, stream);
        separator = ",";
        if (headings)
            fputs(key, stream);
        else if (json_is_string(value))
            write_csv_text(stream, json_string_value(value));
        else if (!json_is_null(value))
            json_dumpf(value, stream, JSON_ENCODE_ANY | NUMBER_STYLE);
    }
    fputc('\n', stream);
    json_decref(fields);
}

void write_csv(FILE *stream, const Batch *batch)
{
    write_csv_line(stream, &(Row){.file = "", .outcome = OUTCOME_FAILED}, true);
    for (size_t i = 0; i < batch->row_count; i++)
        write_csv_line(stream, &batch->rows[i], false);
}

static const char *fault_of(const json_t *document)
{
    const char *format = json_string_value(json_object_get(document, "format"));
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (format && strcmp(format, FORMAT_NAME) == 0 && version > FORMAT_VERSION)
        return "a later release of tram wrote this, in a format that this one cannot read";
    if (!format || strcmp(format, FORMAT_NAME) != 0 || version < 1 ||
        !json_is_array(json_object_get(document, "results")))
        return "this is not what 'tram bench --json' writes";
    return NULL;
}

json_t *baseline_read(const char *path)
{
    char *text = read_path(path);
    if (!text) {
        fprintf(stderr, "%s: error: cannot read the baseline: %s\n", path, strerror(errno));
        return NULL;
    }
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    free(text);
    if (!document) {
        fprintf(stderr, "%s:%d:%d: error: the baseline is not JSON in UTF-8: %s\n", path, error.line, error.column,
                error.text);
    } else if (fault_of(document)) {
        fprintf(stderr, "%s: error: %s\n", path, fault_of(document));
        json_decref(document);
        return NULL;
    }
    return document;
}

double baseline_median(const json_t *baseline, const char *file, unsigned ranks)
{
    const json_t *results = json_object_get(baseline, "results");
    json_t *name = json_text(file);
    double median = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *old = json_array_get(results, i);
        if (json_equal(json_object_get(old, "file"), name) &&
            json_integer_value(json_object_get(old, "ranks")) == ranks)
            median = json_number_value(json_object_get(old, "median_seconds"));
    }
    json_decref(name);
    return median > 0 ? median : 0;
}

void baseline_compare(const json_t *baseline, Batch *batch)
{
    batch->compared = true;
    for (Row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        row->baseline = baseline_median(baseline, row->file, row->ranks);
        bool slower = row->median > row->baseline * (1 + batch->method.tolerance) &&
                      row->median > row->baseline + NOISE_SECONDS && row->least > row->baseline;
        row->regressed = row->baseline > 0 && (slower || !row_has_figures(row));
    }
}
