/* A small JSON writer. */
#include "report/json.h"

#include "base/escape.h"

enum { DEPTH_WITH_LINES = 2, DEEPEST_ITEM = 32 };

static bool in_array(const Json *json)
{
    return json->arrays >> json->depth & 1;
}

static bool has_lines(const Json *json)
{
    return json->depth == 1 || (json->depth == DEPTH_WITH_LINES && in_array(json));
}

static void new_line(Json *json, int depth)
{
    report_end_line(json->report);
    for (int i = 0; i < depth; i++)
        text_append(&json->report->pending, "  ");
}

/* Returns where the value goes. */
static Text *begin_member(Json *json, const char *key)
{
    Text *out = &json->report->pending;
    if (!json->fresh)
        text_append(out, has_lines(json) ? "," : ", ");
    if (has_lines(json))
        new_line(json, json->depth);
    if (key) {
        escape_for_json(out, key);
        text_append(out, ": ");
    }
    json->fresh = false;
    return out;
}

static void open_member(Json *json, const char *key, bool array)
{
    text_append_char(begin_member(json, key), array ? '[' : '{');
    uint64_t bit = UINT64_C(1) << ++json->depth;
    json->arrays = array ? json->arrays | bit : json->arrays & ~bit;
    json->fresh = true;
}

Json json_begin(Report *report)
{
    Json json = {.report = report, .fresh = true};
    open_member(&json, NULL, false);
    return json;
}

void json_object(Json *json, const char *key)
{
    open_member(json, key, false);
}

void json_array(Json *json, const char *key)
{
    open_member(json, key, true);
}

void json_close(Json *json)
{
    if (has_lines(json) && !json->fresh)
        new_line(json, json->depth - 1);
    text_append_char(&json->report->pending, in_array(json) ? ']' : '}');
    json->fresh = false;
    if (--json->depth == 0)
        report_end_line(json->report);
}

void json_string(Json *json, const char *key, const char *value)
{
    Text *out = begin_member(json, key);
    if (value)
        escape_for_json(out, value);
    else
        text_append(out, "null");
}

void json_integer(Json *json, const char *key, int64_t value)
{
    text_append_integer(begin_member(json, key), value);
}

void json_boolean(Json *json, const char *key, bool value)
{
    text_append(begin_member(json, key), value ? "true" : "false");
}

void json_strings(Json *json, const char *key, const char *const *values, int count)
{
    json_array(json, key);
    for (int i = 0; i < count; i++)
        json_string(json, NULL, values[i]);
    json_close(json);
}

void json_dim(Json *json, const char *key, const Dim *dim)
{
    if (dim && dim_is_constant(dim)) {
        json_integer(json, key, dim->constant);
        return;
    }
    Text *text = &json->report->scratch;
    text_truncate(text, 0);
    if (dim && !dim->hidden)
        dim_print(text, dim);
    json_string(json, key, text->count ? text_string(text) : NULL);
}

/* An array of dims, or null for an unknown rank. */
static void json_shape(Json *json, const char *key, Shape shape)
{
    if (!has_rank(shape)) {
        json_string(json, key, NULL);
        return;
    }
    json_array(json, key);
    for (int i = 0; i < shape.rank; i++)
        json_dim(json, NULL, shape.sizes[i].dim);
    json_close(json);
}

void json_fact(Json *json, const Fact *fact)
{
    static const char *const kinds[] = {[TYPE_SPARSE] = "sparse",
                                        [TYPE_SEQUENCE] = "sequence",
                                        [TYPE_MAP] = "map",
                                        [TYPE_OPTIONAL] = "optional",
                                        [TYPE_OPAQUE] = "opaque"};
    bool is_tensor = fact->kind == TYPE_TENSOR || fact->kind == TYPE_SPARSE;
    json_string(json, "type", is_tensor ? element_name(fact->element) : NULL);
    json_shape(json, "shape", is_tensor ? fact->shape : (Shape){UNKNOWN_RANK});
    if (kinds[fact->kind])
        json_string(json, "kind", kinds[fact->kind]);
    if (fact->kind == TYPE_MAP)
        json_string(json, "key", element_name(fact->element));
    if (fact->contents && json->depth < DEEPEST_ITEM) {
        json_object(json, "item");
        json_fact(json, fact->contents->item);
        json_close(json);
    }
}
