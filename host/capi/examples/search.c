/* A small alpha-beta searcher that counts material, and probes tables wherever it has them.
 *
 *     search DEPTH FEN [TABLES...]
 *
 * It prints its move and that move's score. It knows nothing of repetitions; canju_probe_game does. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "canju.h"

enum { TABLE_WIN = 20000, MATE = 30000, FILES = 9, RANKS = 10 };

typedef struct {
    CanjuPlayed moves[CANJU_MAX_MOVES + 20]; /* some leave the king in check */
    int count;
} Moves;

static char board[CANJU_SQUARES];
static CanjuTables *tables;
static long hits;

static int side_of(char piece) { return isupper(piece) ? CANJU_RED : CANJU_BLACK; }
static int is_on_board(int file, int rank) { return file >= 0 && file < FILES && rank >= 0 && rank < RANKS; }
static char at(int file, int rank) { return is_on_board(file, rank) ? board[rank * FILES + file] : 0; }
static int is_home(int side, int rank) { return (rank < 5) == (side == CANJU_RED); }

static int is_in_palace(int side, int file, int rank) {
    return file >= 3 && file <= 5 && (side == CANJU_RED ? rank <= 2 : rank >= 7);
}

static void add(Moves *list, int from, int file, int rank) {
    char target = at(file, rank);
    if (!is_on_board(file, rank) || (target && side_of(target) == side_of(board[from]))) return;
    list->moves[list->count++] = (CanjuPlayed){(uint8_t)from, (uint8_t)(rank * FILES + file)};
}

/* The moves of a rook or a cannon in one direction, and a king's leap at the other king. */
static void add_slides(Moves *list, int from, int across, int up) {
    int kind = toupper(board[from]), screens = 0;
    for (int file = from % FILES + across, rank = from / FILES + up; is_on_board(file, rank); file += across, rank += up) {
        char target = at(file, rank);
        int is_reached = target ? screens == (kind == 'C') : screens == 0;
        if (is_reached && (kind != 'K' || toupper(target) == 'K')) add(list, from, file, rank);
        screens += target != 0;
    }
}

/* The moves of one piece in one of the four directions, or on the diagonal beside it. */
static void add_moves(Moves *list, int from, int across, int up) {
    int file = from % FILES, rank = from / FILES, side = side_of(board[from]);
    int slant_across = across - up, slant_up = across + up, forward = side == CANJU_RED ? 1 : -1;
    switch (toupper(board[from])) {
    case 'K':
        if (is_in_palace(side, file + across, rank + up)) add(list, from, file + across, rank + up);
        add_slides(list, from, across, up);
        break;
    case 'A':
        if (is_in_palace(side, file + slant_across, rank + slant_up)) add(list, from, file + slant_across, rank + slant_up);
        break;
    case 'B':
        if (is_home(side, rank + 2 * slant_up) && !at(file + slant_across, rank + slant_up))
            add(list, from, file + 2 * slant_across, rank + 2 * slant_up);
        break;
    case 'N':
        if (at(file + across, rank + up)) break;
        add(list, from, file + 2 * across + up, rank + 2 * up + across);
        add(list, from, file + 2 * across - up, rank + 2 * up - across);
        break;
    case 'P':
        if (up == forward || (up == 0 && !is_home(side, rank))) add(list, from, file + across, rank + up);
        break;
    default:
        add_slides(list, from, across, up);
    }
}

static void generate(Moves *list, int side) {
    static const int STEPS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    list->count = 0;
    for (int from = 0; from < CANJU_SQUARES; from++) {
        if (!board[from] || side_of(board[from]) != side) continue;
        for (int i = 0; i < 4; i++) add_moves(list, from, STEPS[i][0], STEPS[i][1]);
    }
}

static int can_take_king(int side) {
    Moves list;
    generate(&list, side);
    for (int i = 0; i < list.count; i++) {
        if (toupper(board[list.moves[i].to]) == 'K') return 1;
    }
    return 0;
}

static int material(int side) {
    static const char KINDS[] = "KABRNCP";
    static const int VALUES[] = {0, 200, 200, 900, 400, 450, 200};
    int sum = 0;
    for (int square = 0; square < CANJU_SQUARES; square++) {
        char piece = board[square];
        if (piece) sum += VALUES[strchr(KINDS, toupper(piece)) - KINDS] * (side_of(piece) == side ? 1 : -1);
    }
    return sum;
}

/* A result, or a negative number. A real engine would keep its list of pieces up as it moves. */
static int probe(int side) {
    CanjuPiece pieces[32];
    uint32_t count = 0;
    for (int square = 0; square < CANJU_SQUARES; square++) {
        if (board[square]) pieces[count++] = (CanjuPiece){board[square], (uint8_t)square};
    }
    if ((int)count > canju_max_pieces(tables)) return CANJU_ERROR_NO_TABLE;
    return canju_probe_pieces(tables, pieces, count, side);
}

/* The score of a legal position for the side to move. Only the root has somewhere to put its move. */
static int search(int side, int depth, int ply, int alpha, int beta, CanjuPlayed *best) {
    int result = best ? CANJU_ERROR_NO_TABLE : probe(side);
    if (result >= 0) {
        hits++;
        return (result - CANJU_DRAW) * (TABLE_WIN - ply);
    }
    if (depth == 0) return material(side);

    Moves list;
    generate(&list, side);
    int score = -MATE + ply; /* having no move loses */
    for (int i = 0; i < list.count && score < beta; i++) {
        CanjuPlayed move = list.moves[i];
        char taken = board[move.to];
        board[move.to] = board[move.from];
        board[move.from] = 0;
        if (!can_take_king(!side)) {
            int value = -search(!side, depth - 1, ply + 1, -beta, -(score > alpha ? score : alpha), NULL);
            if (value > score && best) *best = move;
            if (value > score) score = value;
        }
        board[move.from] = board[move.to];
        board[move.to] = taken;
    }
    return score;
}

int main(int argc, char **argv) {
    int turn, depth = argc >= 3 ? atoi(argv[1]) : 0;
    if (depth < 1) {
        fprintf(stderr, "usage: search DEPTH FEN [TABLES...]\n");
        return 2;
    }
    canju_set_cache_limit(64 << 20);
    if (canju_parse_fen(argv[2], board, &turn) < 0 ||
        (argc > 3 && canju_open_all((const char *const *)argv + 3, (uint32_t)argc - 3, &tables) < 0)) {
        fprintf(stderr, "%s\n", canju_last_error());
        return 1;
    }
    CanjuPlayed best = {0, 0};
    int score = search(turn, depth, 0, -MATE, MATE, &best);
    if (best.from == best.to) printf("none");
    else printf("%c%d%c%d", 'a' + best.from % FILES, best.from / FILES, 'a' + best.to % FILES, best.to / FILES);
    printf(" score %d, with %ld results from tables\n", score, hits);
    canju_close(tables);
    return 0;
}
