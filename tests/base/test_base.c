/* Arenas, guards, maps, text and escaping. */
#include <string.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/map.h"
#include "tests/support/core.h"

/* It starts within a block, then gets one of its own, and ends in a mapping that grows several times. */
static void a_vector_keeps_its_items_as_it_grows(void **state)
{
    VECTOR(int) numbers = {0}, others = {0};
    for (int i = 0; i < 3000000; i++) {
        if (RESERVE(*state, numbers, i + 1)[i])
            fail_msg("the new item %d is not zero", i);
        PUSH(*state, numbers, 3 * i);
        PUSH(*state, others, -i);
    }
    for (int i = 0; i < numbers.count; i++)
        if (numbers.items[i] != 3 * i || others.items[i] != -i)
            fail_msg("item %d has changed", i);
}

static void memory_is_zero_again_after_a_reset(void **state)
{
    Arena *child = arena_child(*state);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 200; i++) {
            char *bytes = NEW_ARRAY(child, char, 1000);
            assert_memory_equal(bytes, (char[1000]){0}, 1000);
            memset(bytes, 'x', 1000);
        }
        arena_child(child);
        arena_reset(child);
    }
}

static void ask_for_too_much(void *arena)
{
    arena_allocate(arena, SIZE_MAX / 2, 4);
}

static void fail_inside(void *arena)
{
    Error inner = {0};
    assert_false(guard_run(ask_for_too_much, arena, &inner));
    guard_fail("after: %s", error_message(&inner));
}

static void guards_nest(void **state)
{
    Error error = {0};
    assert_false(guard_run(fail_inside, *state, &error));
    assert_non_null(strstr(error_message(&error), "after: out of memory"));
    assert_false(error.cancelled);
    error_clear(&error);
}

static bool before_half(void *context, int64_t done, int64_t total)
{
    *(int64_t *)context = done;
    return 2 * done < total;
}

static void count_to_ten(void *progress)
{
    for (int i = 0; i < 10; i++)
        progress_report(progress, i, 10);
}

static void progress_cancels(void **state)
{
    (void)state;
    int64_t reached = 0;
    Error error = {0};
    assert_false(guard_run(count_to_ten, &(Progress){before_half, &reached}, &error));
    assert_true(error.cancelled);
    assert_int_equal(reached, 5);
    error_clear(&error);
}

static void a_map_finds_what_it_was_given(void **state)
{
    Map map = {.arena = *state};
    assert_int_equal(map_get(&map, ""), MAP_ABSENT);
    for (int i = 0; i < 5000; i++)
        map_put(&map, arena_format(*state, "name %d", i), i);
    map_put(&map, "name 7", 70);
    for (int i = 0; i < 5000; i++)
        assert_int_equal(map_get(&map, arena_format(*state, "name %d", i)), i == 7 ? 70 : i);
    assert_int_equal(map_get(&map, "name 5000"), MAP_ABSENT);
}

/* Rescued edits are found by it. */
static void the_hash_is_that_of_the_first_release(void **state)
{
    static const char path[] = "/models/r\xc3\xa9snet-50.onnx";
    static const struct {
        size_t length;
        uint64_t hash;
    } rows[] = {{0, 0x0000000000000000},  {3, 0xA47E7227F7E2D46F}, {4, 0x26ADD4DFBE914395},
                {7, 0x1C6F33C3D101830F},  {8, 0x38D7BF8DC516CF8C}, {11, 0x5946CCF4250354E6},
                {16, 0x7E20783BA40BB3F7}, {23, 0x302BD23B8FCBB5B9}};
    (void)state;
    for (int i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(hash_bytes(path, rows[i].length), rows[i].hash);
}

static void numbers_are_written_out(void **state)
{
    Text text = {.arena = *state};
    text_append_integer(&text, INT64_MIN);
    text_append(&text, " ");
    text_append_grouped(&text, -1234567);
    text_append(&text, " ");
    text_append_counted(&text, 1, "node");
    text_append(&text, " ");
    text_append_counted(&text, 1000, "node");
    assert_string_equal(text_string(&text), "-9223372036854775808 -1,234,567 1 node 1,000 nodes");
}

static void text_from_a_model_stays_text(void **state)
{
    static const struct {
        const char *raw, *terminal, *json, *shell;
    } rows[] = {
        {"input_1:0", "input_1:0", "\"input_1:0\"", "input_1:0"},
        {"", "", "\"\"", "''"},
        {"it's $(x)", "it's $(x)", "\"it's $(x)\"", "'it'\\''s $(x)'"},
        {"a\"\\", "a\"\\", "\"a\\\"\\\\\"", "'a\"\\'"},
        {"\033[2J'\n", "\\x1b[2J'\\x0a", "\"\\u001b[2J'\\u000a\"", "$'\\x1b[2J\\'\\x0a'"},
        {"\xff\xc3", "\\xff\\xc3", "\"\\ufffd\\ufffd\"", "$'\\xff\\xc3'"},
        {"\xe2\x80\xa8", "\\u2028", "\"\\u2028\"", "$'\\xe2\\x80\\xa8'"},
        {"\xed\xa0\x80", "\\xed\\xa0\\x80", "\"\\ufffd\\ufffd\\ufffd\"", "$'\\xed\\xa0\\x80'"},
        {"\xe5\x85\xa5", "\xe5\x85\xa5", "\"\xe5\x85\xa5\"", "'\xe5\x85\xa5'"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Text terminal = {.arena = *state}, json = {.arena = *state}, shell = {.arena = *state};
        escape_for_terminal(&terminal, rows[i].raw);
        escape_for_json(&json, rows[i].raw);
        escape_for_shell(&shell, rows[i].raw);
        assert_string_equal(text_string(&terminal), rows[i].terminal);
        assert_string_equal(text_string(&json), rows[i].json);
        assert_string_equal(text_string(&shell), rows[i].shell);
    }
}

static void any_bytes_go_back_to_the_file_unchanged(void **state)
{
    static const uint8_t alphabet[] = {0, 0xC0, 0x80, 0x81, 'a', 0xC3};
    enum { LETTERS = sizeof alphabet, LENGTH = 4 };
    for (int word = 0; word < LETTERS * LETTERS * LETTERS * LETTERS; word++) {
        uint8_t bytes[LENGTH];
        for (int i = 0, rest = word; i < LENGTH; i++, rest /= LETTERS)
            bytes[i] = alphabet[rest % LETTERS];
        Text back = {.arena = *state};
        string_to_bytes(&back, string_from_bytes(*state, bytes, LENGTH));
        assert_int_equal(back.count, LENGTH);
        assert_memory_equal(back.items, bytes, LENGTH);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_vector_keeps_its_items_as_it_grows),
        ARENA_TEST(memory_is_zero_again_after_a_reset),
        ARENA_TEST(guards_nest),
        ARENA_TEST(progress_cancels),
        ARENA_TEST(a_map_finds_what_it_was_given),
        ARENA_TEST(the_hash_is_that_of_the_first_release),
        ARENA_TEST(numbers_are_written_out),
        ARENA_TEST(text_from_a_model_stays_text),
        ARENA_TEST(any_bytes_go_back_to_the_file_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
