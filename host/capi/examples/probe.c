/* Prints a position's result and its moves, best first:  probe TABLES FEN  */

#include <stdio.h>

#include "canju.h"

static const char *const RESULTS[] = {"loss", "draw", "win"};

static void print_value(int result, unsigned plies) {
    if (result == CANJU_DRAW) {
        printf("draw");
    } else {
        printf("%s %u", RESULTS[result], plies);
    }
}

static int probe(const CanjuTables *tables, const char *fen) {
    char board[CANJU_SQUARES];
    int turn;
    int result = canju_parse_fen(fen, board, &turn);
    if (result < 0) return result;

    /* What a search asks at each node that has at most canju_max_pieces(tables) pieces. */
    result = canju_probe_wdl(tables, board, turn);
    if (result < 0) return result;
    printf("search: %s\n", RESULTS[result]);

    /* What it asks once, at the root. */
    CanjuRoot root;
    result = canju_probe_root(tables, board, turn, CANJU_DTM, &root);
    if (result < 0) return result;
    printf("root: ");
    print_value(result, root.plies);
    putchar('\n');

    for (uint32_t i = 0; i < root.count; i++) {
        CanjuMove move = root.moves[i];
        printf("%c%d%c%d ", 'a' + move.from % 9, move.from / 9, 'a' + move.to % 9, move.to / 9);
        print_value(move.result, move.plies);
        puts(move.repeats ? " (repeats)" : "");
    }
    return CANJU_OK;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: probe TABLES FEN\n");
        return 2;
    }
    CanjuTables *tables;
    int status = canju_open(argv[1], &tables);
    if (status == CANJU_OK) status = probe(tables, argv[2]);
    if (status < 0) fprintf(stderr, "error: %s\n", canju_last_error());
    canju_close(tables);
    return status < 0;
}
