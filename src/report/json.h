/*
 * Writing one JSON object to a report. Each function takes the member's key, which is NULL inside an array.
 * The members of the top object, and the items of its arrays, get a line each.
 */
#ifndef ONNXED_REPORT_JSON_H
#define ONNXED_REPORT_JSON_H

#include "infer/fact.h"
#include "report/report.h"

typedef struct {
    Report *report;
    int depth;
    uint64_t arrays; /* A bit for each depth. */
    bool fresh;      /* What is open has no member yet. */
} Json;

/* Opens the top object. json_close ends it. */
Json json_begin(Report *report);
void json_object(Json *json, const char *key);
void json_array(Json *json, const char *key);
void json_close(Json *json);

/* Raw text; NULL gives null. */
void json_string(Json *json, const char *key, const char *value);
void json_integer(Json *json, const char *key, int64_t value);
void json_boolean(Json *json, const char *key, bool value);
void json_strings(Json *json, const char *key, const char *const *values, int count);

/* An integer, an expression, or null. */
void json_dim(Json *json, const char *key, const Dim *dim);
/* The members "type" and "shape"; for what is no tensor also "kind", and its "item". */
void json_fact(Json *json, const Fact *fact);

#endif
