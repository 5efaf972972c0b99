/* The benchmark's models. */
#include "tests/bench/families.h"

#include <math.h>

enum { LAYER_NODES = 25, HEAVY_WIDTH = 2048, HEAVY_LAYER_MEGABYTES = 67, LOOP_DEPTH = 4 };

/* Self-attention, with names and size arithmetic as PyTorch exports them. `weight` is an operand. */
static void attention(Text *out, int layers, int width, const char *weight, bool baked)
{
    const char *dims = baked ? "1,8" : "batch,seq";
    text_format(out, "ir 8; opset 17; input x0 f32[%s,%d]; output x%d f32[%s,%d]\n", dims, width, layers,
                dims, width);
    text_format(out, "zero = 0; one = 1; axes = [0]; heads = [4]; head = [%d]; width = [%d]\n", width / 4,
                width);
    for (int i = 0; i < layers; i++) {
        text_format(out, "module /encoder/layer.%d\n", i);
        if (baked)
            text_format(out, "split%d = [1,8,4,%d]; whole%d = [1,8,%d]\n", i, width / 4, i, width);
        else
            text_format(out,
                        "shape%d = Shape(x%d); batch%d = Unsqueeze(Gather(shape%d, zero), axes)\n"
                        "seq%d = Unsqueeze(Gather(shape%d, one), axes)\n"
                        "split%d = Concat(batch%d, seq%d, heads, head, axis=0)\n"
                        "whole%d = Concat(batch%d, seq%d, width, axis=0)\n",
                        i, i, i, i, i, i, i, i, i, i, i, i);
        for (const char *part = "qkv"; *part; part++)
            text_format(out, "%c%d = Transpose(Reshape(MatMul(x%d, %s), split%d), perm=[0,2,%s])\n", *part, i,
                        i, weight, i, *part == 'k' ? "3,1" : "1,3");
        text_format(out,
                    "mixed%d = Transpose(MatMul(Softmax(MatMul(q%d, k%d), axis=-1), v%d), perm=[0,2,1,3])\n",
                    i, i, i, i);
        text_format(out, "x%d = Tanh(Add(x%d, Relu(MatMul(Reshape(mixed%d, whole%d), %s))))\n", i + 1, i, i,
                    i, weight);
    }
}

static void deep(Text *out, int nodes)
{
    attention(out, nodes / LAYER_NODES, 16, "weight f32[16,16]", false);
}

/* Four Reshapes in each layer hold the batch size. */
static void baked(Text *out, int nodes)
{
    attention(out, nodes / (LAYER_NODES - 7), 16, "weight f32[16,16]", true);
}

/* Every other node is a Reshape that holds the batch size. */
static void reshapes(Text *out, int nodes)
{
    text_append(out, "input y0 f32[1,16]; square = [1,4,4]; flat = [1,16]\n");
    for (int i = 0; i < nodes / 2; i++)
        text_format(out, "y%d = Relu(Reshape(y%d, %s))\n", i + 1, i, i % 2 ? "flat" : "square");
}

static void wide(Text *out, int nodes)
{
    text_append(out, "input x f32[batch,4]; y = Concat(");
    for (int i = 0; i < nodes; i++)
        text_append(out, "Relu(x), ");
    text_append(out, "axis=1)");
}

static void inputs(Text *out, int nodes)
{
    text_append(out, "input y0 f32[batch,4]\n");
    for (int i = 0; i < nodes; i++)
        text_format(out, "y%d = Add(y%d, f32[batch,4])\n", i + 1, i);
}

/* Each input has names of its own, which the nodes add up and require to be equal. */
static void symbols(Text *out, int nodes)
{
    text_append(out, "input x f32[batch,length]\n");
    for (int i = 0; i < nodes / 2; i++)
        text_format(out, "output y%d; y%d = Relu(Concat(x, f32[rows%d,columns%d], axis=1))\n", i, i, i, i);
}

/* Each input has a name of its own, which has to broadcast with all those before it. */
static void broadcasts(Text *out, int nodes)
{
    text_append(out, "input y0 f32[n0,4]\n");
    for (int i = 1; i <= nodes; i++)
        text_format(out, "y%d = Add(y%d, f32[n%d,4])\n", i, i - 1, i);
}

/* Functions that each call the one before twice: a few kilobytes that expand to `nodes` squared. */
static void doubling(Text *out, int nodes)
{
    int depth = 1;
    text_append(out, "function f.F0(a) -> (b) { b = Relu(a) }\n");
    for (; INT64_C(1) << depth < (int64_t)nodes * nodes; depth++)
        text_format(out, "function f.F%d(a) -> (b) { b = f.F%d(f.F%d(a)) }\n", depth, depth - 1, depth - 1);
    text_format(out, "f.F%d(f32[batch,4])", depth - 1);
}

static void loop(Text *out, int number, int depth)
{
    text_format(
        out,
        "v%d_%d = Loop(turns, _, v%d_%d, body={ input i%d_%d i64[], go%d_%d bool[], v%d_%d f32[batch,4]\n",
        number, 2 * LOOP_DEPTH + 1 - depth, depth ? number : number - 1,
        depth ? depth - 1 : 2 * LOOP_DEPTH + 1, number, depth, number, depth, number, depth);
    if (depth + 1 < LOOP_DEPTH)
        loop(out, number, depth + 1);
    else
        text_format(out, "v%d_%d = Relu(v%d_%d)\n", number, 2 * LOOP_DEPTH - depth, number, depth);
    text_format(out, "output go%d_%d bool[], v%d_%d f32[batch,4] })\n", number, depth, number,
                2 * LOOP_DEPTH - depth);
}

static void loops(Text *out, int nodes)
{
    text_format(out, "input turns i64[], v0_%d f32[batch,4]\n", 2 * LOOP_DEPTH + 1);
    for (int i = 1; i <= nodes / (LOOP_DEPTH + 1); i++)
        loop(out, i, 0);
}

static void heavy(Text *out, int megabytes, const char *before, const char *after)
{
    const char *weight = arena_format(out->arena, "%sf32[%d,%d]%s", before, HEAVY_WIDTH, HEAVY_WIDTH, after);
    attention(out, (megabytes + HEAVY_LAYER_MEGABYTES - 1) / HEAVY_LAYER_MEGABYTES, HEAVY_WIDTH, weight,
              false);
}

static void raw_weights(Text *out, int megabytes)
{
    heavy(out, megabytes, "weight ", "");
}

/* Layers of three branches and a residual edge, which all read one mask. No node is hidden. */
static void branching(Text *out, int size)
{
    text_append(out, "input h0 f32[N,8], mask f32[N,8];\n");
    for (int i = 0; i < size / 6; i++)
        text_format(out, "h%d = Add(h%d, Mul(Sum(Relu(h%d), Tanh(h%d), Neg(h%d)), mask));\n", i + 1, i, i, i,
                    i);
}

/* A detector's cell centres over two levels, for an image 256 high and as wide as the cells make it. */
static void grid(Text *out, int cells)
{
    enum { HEIGHT = 256, CELLS_IN_16_COLUMNS = 80 };
    int width = cells / CELLS_IN_16_COLUMNS * 16;
    text_format(out, "input x f32[1,2,%d,%d]; centres = f32[1,2,%d]", HEIGHT, width,
                width / 16 * CELLS_IN_16_COLUMNS);
    const char *separator = "{";
    for (int is_row = 0; is_row <= 1; is_row++)
        for (int stride = 8; stride <= 16; stride *= 2)
            for (int i = 0, columns = width / stride; i < HEIGHT / stride * columns; i++, separator = ",")
                text_format(out, "%s%d.5", separator, is_row ? i / columns : i % columns);
    text_append(out, "}\nfine = Reshape(Conv(x, weight f32[2,2,8,8], strides=[8,8]), [1,2,-1])\n"
                     "coarse = Reshape(Conv(x, weight f32[2,2,16,16], strides=[16,16]), [1,2,-1])\n"
                     "Add(Concat(fine, coarse, axis=2), centres)");
}

static void causal_mask(Text *out, int cells)
{
    int length = sqrt(cells);
    text_format(out, "input x f32[1,%d,8]; mask = f32[%d,%d]", length, length, length);
    for (int i = 0; i < length * length; i++)
        text_format(out, "%s%d", i ? "," : "{", i % length > i / length ? -10000 : 0);
    text_append(out, "}\nSoftmax(Add(MatMul(x, Transpose(x, perm=[0,2,1])), mask), axis=-1)");
}

static void rotary(Text *out, int cells)
{
    enum { WAVES = 32, WIDTH = 2 * WAVES };
    int length = cells / WIDTH;
    text_format(out, "input x f32[1,%d,%d]; cosines = f32[%d,%d]", length, WIDTH, length, WIDTH);
    for (int position = 0; position < length; position++)
        for (int i = 0; i < WIDTH; i++)
            text_format(out, "%s%.9g", position || i ? "," : "{",
                        cos(position * pow(10000, -(i % WAVES) / (double)WAVES)));
    text_append(out, "}\nMul(x, cosines)");
}

static void typed_weights(Text *out, int megabytes)
{
    heavy(out, megabytes, "typed ", "");
}

static void constant_weights(Text *out, int megabytes)
{
    heavy(out, megabytes, "Constant(value=", ")");
}

const Family *family_at(int index)
{
    static const Family families[] = {
        {"deep", deep, false, {"check"}},
        {"wide", wide, false, {"check"}},
        {"inputs", inputs, false, {"check"}},
        {"symbols", symbols, false, {"check"}},
        {"loops", loops, false, {"check"}},
        {"doubling", doubling, false, {"check"}, 1},
        {"solve", deep, false, {"solve"}},
        {"solve-symbols", symbols, false, {"solve"}},
        {"solve-chain", broadcasts, false, {"solve"}, .costly = true},
        {"repair", baked, false, {"edit", "--batch", "N", "--repair", "-o", "saved.onnx"}},
        {"editor",
         baked,
         false,
         {"batch N", "repair", "metadata a=1", "cast x0=f16", "metadata a=2", "cast x0=f64", "rename x0=x"},
         .is_edited = true},
        {"reshapes", reshapes, false, {"check"}},
        {"repair-half", reshapes, false, {"check", "--batch", "N", "--repair"}},
        {"fold", deep, false, {"edit", "-i", "2,8,16", "--fold", "-o", "saved.onnx"}},
        {"layout", branching, false, {"graph", "--depth", "99", "--format", "dot"}, .costly = true},
        {"layout-wide", wide, false, {"graph", "--depth", "99", "--format", "dot"}, .costly = true},
        {"grid", grid, false, {"edit", "-i", "x[2]=320", "--repair", "-o", "saved.onnx"}, .is_table = true},
        {"mask",
         causal_mask,
         false,
         {"edit", "-i", "x[1]=T", "--repair", "-o", "saved.onnx"},
         .is_table = true},
        {"rotary", rotary, false, {"edit", "-i", "x[1]=T", "--repair", "-o", "saved.onnx"}, .is_table = true},
        {"adapt",
         inputs,
         false,
         {"edit", "--cast", "in*=f16", "--layout", "in*=NC:CN", "-o", "saved.onnx"},
         .costly = true},
        {"bind",
         inputs,
         false,
         {"edit", "--dim", "batch=1", "--bind", "in*=0", "-o", "saved.onnx"},
         .costly = true},
        {"outputs", deep, false, {"edit", "--add-output", "*", "-o", "saved.onnx"}, .costly = true},
        {"cut",
         deep,
         false,
         {"edit", "--from", "x2", "--rename", "x2=hidden", "-o", "saved.onnx"},
         .costly = true},
        {"raw_data", raw_weights, true, {"check"}},
        {"float_data", typed_weights, true, {"check"}},
        {"Constant", constant_weights, true, {"check"}},
        {"save", raw_weights, true, {"edit", "--dim", "batch=2", "-o", "saved.onnx"}},
    };
    return index < COUNT_OF(families) ? &families[index] : NULL;
}
