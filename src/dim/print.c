/* Dims as Python expressions. A sum is printed as a remainder or a product if it is one. */
#include <string.h>

#include "dim/bounds.h"
#include "dim/factor.h"
#include "dim/syntax.h"

enum { MOST_FACTORS = 8 };

typedef struct {
    Text *out;
    const char *(*name_of)(void *context, const Dim *symbol);
    void *context;
} Printer;

static void print(const Printer *printer, const Dim *dim);

bool name_is_identifier(const char *name)
{
    return name[0] && !name[identifier_length(name)];
}

static void print_symbol(const Printer *printer, const Dim *symbol)
{
    if (printer->name_of) {
        text_append(printer->out, printer->name_of(printer->context, symbol));
        return;
    }
    if (name_is_identifier(symbol->name)) {
        text_append(printer->out, symbol->name);
        return;
    }
    text_append_char(printer->out, '`');
    for (const char *at = symbol->name; *at; at++)
        text_append_bytes(printer->out, *at == '`' ? "``" : at, *at == '`' ? 2 : 1);
    text_append_char(printer->out, '`');
}

static void print_bracketed(const Printer *printer, const Dim *dim, bool bracketed)
{
    text_append(printer->out, bracketed ? "(" : "");
    print(printer, dim);
    text_append(printer->out, bracketed ? ")" : "");
}

static void print_division(const Printer *printer, const Dim *floor, const char *sign)
{
    const Dim *top = floor->operands[0], *bottom = floor->operands[1];
    print_bracketed(printer, top, top->kind == DIM_SUM || top->kind == DIM_PRODUCT);
    text_append(printer->out, sign);
    print_bracketed(printer, bottom,
                    bottom->kind == DIM_SUM || bottom->kind == DIM_PRODUCT || bottom->kind == DIM_FLOOR);
}

static void print_sign(const Printer *printer, int64_t number, bool first)
{
    if (number < 0)
        text_append(printer->out, first ? "-" : " - ");
    else if (!first)
        text_append(printer->out, " + ");
}

static void print_constant(const Printer *printer, int64_t number, bool first)
{
    print_sign(printer, number, first);
    text_format(printer->out, "%ju", number < 0 ? -(uintmax_t)number : (uintmax_t)number);
}

static void print_term(const Printer *printer, Term term, bool first)
{
    bool scaled = term.coefficient != 1 && term.coefficient != -1;
    if (scaled) {
        print_constant(printer, term.coefficient, first);
        text_append(printer->out, "*");
    } else {
        print_sign(printer, term.coefficient, first);
    }
    print_bracketed(printer, term.dim,
                    term.dim->kind == DIM_FLOOR && (scaled || (first && term.coefficient < 0)));
}

/* The floor x//k, if the sum is exactly x - k*(x//k). */
static const Dim *as_remainder(const Dim *sum)
{
    for (int i = 0; i < sum->count; i++) {
        const Dim *floor = sum->terms[i].dim;
        if (floor->kind != DIM_FLOOR || !dim_is(floor->operands[1], -sum->terms[i].coefficient))
            continue;
        const Dim *top = floor->operands[0];
        bool same = term_count(top) == sum->count - 1 && constant_term(top) == sum->constant;
        for (int k = 0; same && k < term_count(top); k++) {
            Term ours = sum->terms[k + (k >= i)], theirs = term_at(top, k);
            same = ours.dim == theirs.dim && ours.coefficient == theirs.coefficient;
        }
        if (same)
            return floor;
    }
    return NULL;
}

/* Each atom is preceded by `*`, but for the first if it `leads`. */
static void print_atoms(const Printer *printer, Piece piece, bool leads, bool alone)
{
    for (uint32_t atoms = piece.atoms; atoms; atoms &= atoms - 1) {
        const Dim *atom = factor_at(piece.monomial, __builtin_ctz(atoms));
        text_append(printer->out, leads && atoms == piece.atoms ? "" : "*");
        print_bracketed(printer, atom, atom->kind == DIM_FLOOR && !alone);
    }
}

static void print_pieces(const Printer *printer, const Pieces *sum)
{
    bool first = true;
    for (int i = 0; i < 2 * sum->count; i++) {
        Piece piece = sum->items[i % sum->count];
        if ((piece.coefficient > 0) != (i < sum->count))
            continue;
        bool plain = piece.atoms && (piece.coefficient == 1 || piece.coefficient == -1);
        (plain ? print_sign : print_constant)(printer, piece.coefficient, first);
        print_atoms(printer, piece, plain,
                    plain && __builtin_popcount(piece.atoms) == 1 && !(first && piece.coefficient < 0));
        first = false;
    }
}

/* The number, then single atoms, then sums in brackets. False if the sum is no product. */
static bool print_factored(const Printer *printer, const Dim *sum)
{
    Pieces factors[MOST_FACTORS], rest;
    int count = 0;
    if (factor_count(sum->terms[0].dim) < 2 || !pieces_of_sum(sum, &rest))
        return false;
    while (count < MOST_FACTORS - 1 && pieces_take_factor(&rest, &factors[count]))
        count++;
    if (!count)
        return false;
    int64_t number = rest.count == 1 ? rest.items[0].coefficient : 0;
    for (int i = 0; i < rest.count && rest.count > 1; i++)
        number = integer_gcd(number, rest.items[i].coefficient);
    for (int i = 0; i < rest.count; i++)
        rest.items[i].coefficient /= number;
    factors[count++] = rest;

    bool leads = number == 1;
    if (!leads)
        print_constant(printer, number, true);
    for (int i = 0; i < 2 * count; i++) {
        const Pieces *factor = &factors[i % count];
        if ((factor->count == 1) != (i < count))
            continue;
        if (factor->count == 1) {
            print_atoms(printer, factor->items[0], leads, false);
        } else {
            text_append(printer->out, leads ? "(" : "*(");
            print_pieces(printer, factor);
            text_append(printer->out, ")");
        }
        leads = false;
    }
    return true;
}

static void print_sum(const Printer *printer, const Dim *sum)
{
    const Dim *floor = as_remainder(sum);
    if (floor) {
        print_division(printer, floor, " % ");
        return;
    }
    if ((sum->count > 1 || sum->constant) && print_factored(printer, sum))
        return;
    bool first = true;
    for (int i = 0; i < sum->count; i++) {
        if (sum->terms[i].coefficient > 0) {
            print_term(printer, sum->terms[i], first);
            first = false;
        }
    }
    bool constant_first = first && sum->constant > 0;
    if (constant_first) {
        print_constant(printer, sum->constant, first);
        first = false;
    }
    for (int i = 0; i < sum->count; i++) {
        if (sum->terms[i].coefficient < 0) {
            print_term(printer, sum->terms[i], first);
            first = false;
        }
    }
    if (sum->constant && !constant_first)
        print_constant(printer, sum->constant, false);
}

static void print(const Printer *printer, const Dim *dim)
{
    switch (dim->kind) {
    case DIM_CONSTANT:
        text_append_integer(printer->out, dim->constant);
        break;
    case DIM_SYMBOL:
        print_symbol(printer, dim);
        break;
    case DIM_FLOOR:
        print_division(printer, dim, "//");
        break;
    case DIM_MIN:
    case DIM_MAX:
        text_append(printer->out, dim->kind == DIM_MIN ? "min(" : "max(");
        print(printer, dim->operands[0]);
        text_append(printer->out, ", ");
        print(printer, dim->operands[1]);
        text_append(printer->out, ")");
        break;
    case DIM_PRODUCT:
        for (int i = 0; i < dim->count; i++) {
            text_append(printer->out, i ? "*" : "");
            print_bracketed(printer, dim->operands[i], dim->operands[i]->kind == DIM_FLOOR);
        }
        break;
    case DIM_SUM:
        print_sum(printer, dim);
        break;
    }
}

void dim_print(Text *out, const Dim *dim)
{
    if (dim->hidden)
        text_append(out, "?");
    else if (dim->kind == DIM_SYMBOL)
        text_append(out, dim->name);
    else
        print(&(Printer){.out = out}, dim);
}

void dim_print_with(Text *out, const Dim *dim, const char *(*name_of)(void *context, const Dim *symbol),
                    void *context)
{
    print(&(Printer){out, name_of, context}, dim);
}

const char *dim_text(Arena *arena, const Dim *dim)
{
    Text text = {.arena = arena};
    dim_print(&text, dim);
    return text_string(&text);
}
