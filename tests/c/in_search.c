/* The calls for an engine's search: in_search TABLES PACK EMPTY
 *
 * TABLES has KRKN, KRKR, KAAPPKBB and all below them, PACK has KNKB, and EMPTY is a folder. */

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "canju.h"

static uint32_t list(const char *board, CanjuPiece *pieces) {
    uint32_t count = 0;
    for (int square = 0; square < CANJU_SQUARES; square++) {
        if (!board[square]) continue;
        uint32_t place = (uint32_t)rand() % (count + 1);
        pieces[count] = (CanjuPiece){board[square], (uint8_t)square};
        CanjuPiece other = pieces[place];
        pieces[place] = pieces[count];
        pieces[count++] = other;
    }
    return count;
}

/* Random boards with these pieces get the same answer as lists, in any order, once cached or not. */
static void lists_agree_with_boards(const CanjuTables *tables, const char *letters) {
    static const char CONFINED[] = "KABkab";
    static const int REACHABLE[][7] = {{3, 4, 5, 12, 13, 22, 23}, {3, 5, 13, 21, 23, 3, 5}, {2, 6, 18, 22, 26, 38, 42}};
    for (int legal = 0; legal < 3000;) {
        char board[CANJU_SQUARES] = {0};
        for (const char *letter = letters; *letter; letter++) {
            const char *kind = strchr(CONFINED, *letter);
            int square = kind ? REACHABLE[(kind - CONFINED) % 3][rand() % 7] : rand() % CANJU_SQUARES;
            board[*letter >= 'a' ? 89 - square : square] = *letter;
        }
        CanjuPiece pieces[32];
        uint32_t count = list(board, pieces);
        int turn = rand() % 2, expected = canju_probe_wdl(tables, board, turn);
        if (count < strlen(letters)) continue;
        for (int again = 0; again < 2; again++) {
            int found = canju_probe_pieces(tables, pieces, count, turn);
            assert(expected >= 0 ? found == expected : found >= 0 || found == CANJU_ERROR_POSITION);
        }
        assert(expected >= 0 || expected == CANJU_ERROR_POSITION);
        legal += expected >= 0;
    }
}

static void bad_lists_are_refused(const CanjuTables *tables) {
    CanjuPiece good[] = {{'K', 4}, {'k', 84}, {'R', 0}, {'n', 50}};
    assert(canju_probe_pieces(tables, good, 4, CANJU_RED) >= 0);
    const CanjuPiece bad[] = {{'?', 50}, {'n', 0}, {'a', 50}, {'k', 85}, {0, 50}};
    for (int i = 0; i < 5; i++) {
        good[3] = bad[i];
        assert(canju_probe_pieces(tables, good, 4, CANJU_RED) == CANJU_ERROR_POSITION);
    }
    good[3] = (CanjuPiece){'n', 90};
    assert(canju_probe_pieces(tables, good, 4, CANJU_RED) == CANJU_ERROR_ARGUMENT);
    good[3] = (CanjuPiece){'c', 50};
    assert(canju_probe_pieces(tables, good, 4, CANJU_RED) == CANJU_ERROR_NO_TABLE);
    assert(strstr(canju_last_error(), "KRKC"));
    assert(canju_probe_pieces(tables, good, 2, CANJU_RED) == CANJU_DRAW);
    assert(canju_probe_pieces(tables, good, 1, CANJU_RED) == CANJU_ERROR_POSITION);
    assert(canju_probe_pieces(tables, NULL, 4, CANJU_RED) == CANJU_ERROR_ARGUMENT);
    assert(canju_probe_pieces(NULL, good, 3, CANJU_RED) == CANJU_ERROR_ARGUMENT);
    assert(canju_probe_pieces(tables, good, 3, 2) == CANJU_ERROR_ARGUMENT);
}

static void the_root_knows_the_clock_and_the_history(const CanjuTables *tables) {
    char board[CANJU_SQUARES];
    CanjuGame game = {board, 0, 0, NULL, 0, 100};
    CanjuRoot root;
    assert(canju_parse_fen("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w", board, &game.turn) == CANJU_OK);
    assert(canju_probe_game(tables, &game, CANJU_DTM, &root) == CANJU_WIN && root.plies == 9);
    game.clock = 98;
    assert(canju_probe_game(tables, &game, CANJU_DTM, &root) == CANJU_DRAW);
    game.limit = 0;
    assert(canju_probe_game(tables, &game, CANJU_DTM, &root) == CANJU_WIN);

    /* Red has checked from a9 and a8 so often that once more loses. */
    const CanjuPlayed checks[] = {{9, 81}, {84, 75}, {81, 72}, {75, 84}, {72, 81}, {84, 75}, {81, 72}, {75, 84}};
    assert(canju_parse_fen("3k5/9/9/9/8r/9/9/9/R8/4K4 w", board, &game.turn) == CANJU_OK);
    game.moves = checks;
    game.count = 8;
    assert(canju_probe_game(tables, &game, CANJU_DTM, &root) >= CANJU_DRAW);
    int found = 0;
    for (uint32_t i = 0; i < root.count; i++) {
        CanjuMove move = root.moves[i];
        if (move.from == 72 && move.to == 81) found = i > 0 && move.result == CANJU_LOSS && move.repeats;
    }
    assert(found);
    game.moves = checks + 1;
    game.count = 1;
    assert(canju_probe_game(tables, &game, CANJU_DTM, &root) == CANJU_ERROR_POSITION);
    assert(strstr(canju_last_error(), "move 1"));
    assert(canju_probe_game(tables, NULL, CANJU_DTM, &root) == CANJU_ERROR_ARGUMENT);
}

int main(int argc, char **argv) {
    assert(argc == 4);
    const char *paths[] = {argv[3], argv[1], argv[2], "no such folder"};
    CanjuTables *tables;
    assert(canju_open_all(paths, 4, &tables) == CANJU_ERROR_IO && !tables);
    assert(canju_open_all(paths, 0, &tables) == CANJU_ERROR_ARGUMENT);
    /* With no room to unpack, with too little, and with enough. */
    const uint64_t limits[] = {0, 400 << 10, 64 << 20};
    for (int i = 0; i < 3; i++) {
        canju_set_cache_limit(limits[i]);
        assert(canju_open_all(paths, 3, &tables) == CANJU_OK);
        const char *materials[] = {"KRkn", "KNkr", "KRkr", "KNkb", "KAAPPkbb", "KBBkaapp"};
        for (int j = 0; j < 6; j++) lists_agree_with_boards(tables, materials[j]);
        bad_lists_are_refused(tables);
        the_root_knows_the_clock_and_the_history(tables);
        canju_close(tables);
    }
    return 0;
}
