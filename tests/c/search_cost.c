/* For callgrind: search_cost TABLES < FENS
 *
 * It probes positions of five pieces twice, and prints their number. The second round is counted. */

#undef NDEBUG
#include <assert.h>
#include <stdio.h>

#include "canju.h"

enum { MOST = 100000, MEN = 5 };

static CanjuPiece pieces[MOST][MEN];
static int turns[MOST];

static void probe(const CanjuTables *tables, int count) {
    for (int i = 0; i < count; i++) assert(canju_probe_pieces(tables, pieces[i], MEN, turns[i]) >= 0);
}

__attribute__((noinline)) int counted_probes(const CanjuTables *tables, int count) {
    probe(tables, count);
    return count;
}

int main(int argc, char **argv) {
    CanjuTables *tables;
    assert(argc == 2 && canju_open(argv[1], &tables) == CANJU_OK);
    char fen[200], board[CANJU_SQUARES];
    int count = 0;
    for (; count < MOST && fgets(fen, sizeof fen, stdin); count++) {
        assert(canju_parse_fen(fen, board, &turns[count]) == CANJU_OK);
        for (int square = 0, men = 0; square < CANJU_SQUARES && men < MEN; square++) {
            if (board[square]) pieces[count][men++] = (CanjuPiece){board[square], (uint8_t)square};
        }
    }
    probe(tables, count);
    printf("%d\n", counted_probes(tables, count));
    return 0;
}
