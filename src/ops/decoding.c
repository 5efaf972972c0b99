/* ONNX Runtime's operators that generate text by running a decoder, which is a subgraph. */
#include "ops/attention.h"
#include "ops/families.h"

/* Infers the subgraphs, and gives the prompt: ids [B, S], or features [B, bands, frames]. */
static Shape prompt(Op *op)
{
    required_attribute(op, "decoder");
    run_declared_subgraph(op, "encoder");
    run_declared_subgraph(op, "init_decoder");
    run_declared_subgraph(op, "decoder");
    return input_of_rank_between(op, 0, 2, 3);
}

static Size vocabulary(Op *op)
{
    int64_t stated = attribute_int(op, "vocab_size", -1);
    return stated > 0 ? number(op, stated) : unknown_size(op);
}

/* -> sequences [B, returned, max_length], their scores [B, returned], and [steps, B, beams, vocabulary] */
static void beam_search(Op *op)
{
    Size batch = axis(op, prompt(op), 0);
    Size length = input_scalar(op, 1), beams = input_scalar(op, 3), returned = input_scalar(op, 4);
    at_most_because(op, returned, beams, "it cannot return more sequences than it has beams");
    set_output(op, 0, SHAPE(batch, returned, length));
    set_output(op, 1, SHAPE(batch, returned));
    set_output(op, 2, SHAPE(unknown_size(op), batch, beams, vocabulary(op)));
    set_output(op, 4, SHAPE(batch));
}

/* -> sequences [B, max_length], and the last logits [B, vocabulary] */
static void greedy_search(Op *op)
{
    Size batch = axis(op, prompt(op), 0);
    set_output(op, 0, SHAPE(batch, input_scalar(op, 1)));
    set_output(op, 1, SHAPE(batch, vocabulary(op)));
}

/* ids [B, S], scores [B, vocabulary] -> the scores' shape */
static void ngram_repeat_block(Op *op)
{
    Shape scores = input_of_rank(op, 1, 2);
    equal_because(op, input_of_rank(op, 0, 2).sizes[0], scores.sizes[0],
                  "the ids and the scores must have the same batch");
    set_output(op, 0, scores);
}

/* -> the accepted tokens, and the new match in the shape of the old */
static void bifurcation_detector(Op *op)
{
    set_output(op, 0, unknown_of_rank(op, 1));
    set_output(op, 1, input(op, 2));
}

/* costs [M, N] or [1, M, N] -> the path [2, steps] */
static void dynamic_time_warping(Op *op)
{
    Shape costs = input_of_rank_between(op, 0, 2, 3);
    if (costs.rank == 3)
        equal_because(op, costs.sizes[0], number(op, 1), "it takes only a batch of 1");
    set_output(op, 0, SHAPE(number(op, 2), unknown_size(op)));
}

#define BEAM_INPUTS "_ i32 i32? i32 i32 T? T? i32? i32? i32? i32? i32?"
#define GREEDY_INPUTS "i32 i32 i32? T? i32? i32? i32?"

static const Meaning REPEAT_BLOCKING = {"data:ac data:a?"};

static const Rule RULES[] = {
    {"BeamSearch", 1, BEAM_INPUTS " > i32 T? T?", beam_search},
    {"BifurcationDetector", 1, "i64 i64 i64 i64? > i64 i64", bifurcation_detector},
    {"DynamicTimeWarping", 1, "T > i32", dynamic_time_warping},
    {"GreedySearch", 1, GREEDY_INPUTS " > i32", greedy_search},
    {"NGramRepeatBlock", 1, "i64 T > T", ngram_repeat_block, &REPEAT_BLOCKING},
    {"Sampling", 1, GREEDY_INPUTS " i32? i32? > i32 T?", greedy_search},
    {"WhisperBeamSearch", 1, BEAM_INPUTS " i32? i32? T? > i32 T? T? f32? T?", beam_search},
};

RULE_FAMILY(MICROSOFT_DECODING_RULES, MICROSOFT_DOMAIN, "Text generation", RULES);
