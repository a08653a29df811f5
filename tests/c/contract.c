/* Holds the C library to its header:  contract TABLES DAMAGED
 * TABLES has KNKA and KNKB with DTM only; DAMAGED has files for KNKB that are cut short. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "canju.h"

#define CHECK(condition)                                                                  \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, canju_last_error()); \
            exit(1);                                                                      \
        }                                                                                 \
    } while (0)

#define AT(file, rank) ((rank) * 9 + (file) - 'a')

enum { THREADS = 8 };

static const char WON[] = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

static int said(const char *words) { return strstr(canju_last_error(), words) != NULL; }

static int wdl_of(const CanjuTables *tables, const char *fen) {
    char board[CANJU_SQUARES];
    int turn;
    CHECK(canju_parse_fen(fen, board, &turn) == CANJU_OK);
    return canju_probe_wdl(tables, board, turn);
}

static void answers(const CanjuTables *tables) {
    char board[CANJU_SQUARES] = {0};
    board[AT('d', 9)] = 'k', board[AT('f', 7)] = 'N', board[AT('c', 5)] = 'b';
    board[AT('e', 1)] = 'K', board[AT('a', 0)] = '.';
    CanjuRoot root;
    CHECK(canju_max_pieces(tables) == 4);
    CHECK(canju_probe_wdl(tables, board, CANJU_RED) == CANJU_WIN);
    CHECK(canju_probe_wdl(tables, board, CANJU_BLACK) == CANJU_DRAW);
    CHECK(canju_probe_root(tables, board, CANJU_RED, CANJU_DTM, &root) == CANJU_WIN);
    CHECK(root.plies == 9 && root.count == 11);
    CHECK(root.moves[0].from == AT('f', 7) && root.moves[0].to == AT('d', 6));
    CHECK(root.moves[10].result == CANJU_DRAW && root.moves[10].plies == 0);
    CHECK(canju_probe_root(tables, board, CANJU_RED, CANJU_WDL, &root) == CANJU_WIN);
    CHECK(root.plies == 0 && root.count == 11 && root.moves[0].to == AT('d', 6));
    CHECK(root.moves[0].result == CANJU_WIN && root.moves[1].result == CANJU_DRAW);

    /* Playing the first move mates in the promised number of plies. */
    for (unsigned left = 9, turn = CANJU_RED;; left--, turn ^= 1) {
        int result = canju_probe_root(tables, board, (int)turn, CANJU_DTM, &root);
        CHECK(result == (turn == CANJU_RED ? CANJU_WIN : CANJU_LOSS) && root.plies == left);
        if (left == 0) break;
        board[root.moves[0].to] = board[root.moves[0].from];
        board[root.moves[0].from] = 0;
    }
    CHECK(root.count == 0);
}

static void errors(const CanjuTables *tables, const char *damaged_path) {
    char board[CANJU_SQUARES];
    int turn;
    CanjuRoot root;
    CHECK(wdl_of(tables, "3k5/9/9/9/9/2Rr5/9/9/9/4K4 w") == CANJU_ERROR_NO_TABLE && said("KRKR"));
    CHECK(wdl_of(tables, "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w") ==
          CANJU_ERROR_NO_TABLE);
    CHECK(canju_parse_fen("3k5/9", board, &turn) == CANJU_ERROR_POSITION);
    CHECK(canju_parse_fen("\xff\xfe", board, &turn) == CANJU_ERROR_POSITION);

    CHECK(canju_parse_fen(WON, board, &turn) == CANJU_OK);
    CHECK(canju_probe_root(tables, board, turn, CANJU_DTC, &root) == CANJU_ERROR_NO_TABLE);
    CHECK(canju_probe_root(tables, board, turn, 7, &root) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_probe_root(tables, board, turn, CANJU_DTM, NULL) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_probe_root(NULL, board, turn, CANJU_DTM, &root) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_probe_wdl(NULL, board, turn) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_probe_wdl(tables, NULL, turn) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_probe_wdl(tables, board, 2) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_parse_fen(NULL, board, &turn) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_parse_fen(WON, NULL, &turn) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_parse_fen(WON, board, NULL) == CANJU_ERROR_ARGUMENT);

    board[AT('a', 4)] = 'A';
    CHECK(canju_probe_wdl(tables, board, turn) == CANJU_ERROR_POSITION && said("advisor on a4"));
    board[AT('a', 4)] = 3;
    CHECK(canju_probe_wdl(tables, board, turn) == CANJU_ERROR_POSITION && said("a4"));
    for (int byte = 0; byte < 256; byte++) {
        memset(board, byte, sizeof board);
        CHECK(canju_probe_wdl(tables, board, turn) == CANJU_ERROR_POSITION);
    }

    CanjuTables *other;
    CHECK(canju_open(damaged_path, &other) == CANJU_OK);
    CHECK(wdl_of(other, WON) == CANJU_ERROR_DAMAGED);
    canju_close(other);
    CHECK(canju_open("no such folder", &other) == CANJU_ERROR_IO && other == NULL);
    CHECK(canju_open(NULL, &other) == CANJU_ERROR_ARGUMENT && other == NULL);
    CHECK(canju_open(damaged_path, NULL) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_max_pieces(NULL) == 0);
    canju_close(NULL);
}

/* Counts the results of every placement of KNKA with Red to move. */
static void *count_results(void *tables) {
    long counts[3] = {0};
    CHECK(*canju_last_error() == '\0');
    for (int i = 0; i < 9 * 9 * 9 * CANJU_SQUARES; i++) {
        int king = AT('d', 0) + i % 3 + i / 3 % 3 * 9, foe = AT('d', 7) + i / 9 % 3 + i / 27 % 3 * 9;
        int advisor = AT('d', 7) + i / 81 % 3 + i / 243 % 3 * 9, horse = i / 729;
        if (advisor == foe || horse == king || horse == foe || horse == advisor) continue;
        char board[CANJU_SQUARES] = {0};
        board[king] = 'K', board[foe] = 'k', board[advisor] = 'a', board[horse] = 'N';
        int result = canju_probe_wdl(tables, board, CANJU_RED);
        CHECK(result >= 0 || result == CANJU_ERROR_POSITION);
        if (result >= 0) counts[result]++;
    }
    CHECK(counts[CANJU_WIN] == 21366 && counts[CANJU_DRAW] == 60 && counts[CANJU_LOSS] == 0);
    return NULL;
}

int main(int argc, char **argv) {
    CanjuTables *tables;
    CHECK(argc == 3 && canju_open(argv[1], &tables) == CANJU_OK);
    CHECK(strchr(canju_version(), '.') != NULL);
    answers(tables);
    errors(tables, argv[2]);

    /* KNKA has not been touched yet, so the threads also race to open it. */
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, count_results, tables) == 0);
    }
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    canju_close(tables);
    return 0;
}
