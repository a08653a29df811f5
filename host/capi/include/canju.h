/* canju's C library. Licensed under MIT OR Apache-2.0. */

#ifndef CANJU_H
#define CANJU_H

/* Generated: run `cbindgen --output include/canju.h` in the library's folder. */

#include <stdint.h>

// The side to move loses.
#define CANJU_LOSS 0

// Neither side can force a win.
#define CANJU_DRAW 1

// The side to move wins.
#define CANJU_WIN 2

// A board is an array of this many `char`s. The square on file 0-8 (a-i, from Red's left) and
// rank 0-9 (from Red's side) is at `rank * 9 + file`. It holds 0 or '.' if it is empty, and
// otherwise the piece's FEN letter: "KABRNCP" for Red and "kabrncp" for Black.
#define CANJU_SQUARES 90

// Red is to move.
#define CANJU_RED 0

// Black is to move.
#define CANJU_BLACK 1

// Success, from the functions that give no result.
#define CANJU_OK 0

// A table that the answer needs is not there. This says nothing about the result.
#define CANJU_ERROR_NO_TABLE -1

// The board or the FEN is not a legal position.
#define CANJU_ERROR_POSITION -2

// A pointer is null, or a number is not one of its constants.
#define CANJU_ERROR_ARGUMENT -3

// A table's file is damaged, or of a format that this library does not know.
#define CANJU_ERROR_DAMAGED -4

// The operating system could not open or read something.
#define CANJU_ERROR_IO -5

// A bug in the library.
#define CANJU_ERROR_INTERNAL -6

// Distances count the plies to mate or stalemate.
#define CANJU_DTM 0

// Distances count the plies to mate, stalemate or the next capture.
#define CANJU_DTC 1

// Results alone: every distance is 0, and a move that keeps a win need not bring it nearer.
#define CANJU_WDL 2

// No position has more legal moves.
#define CANJU_MAX_MOVES 120

// An open set of tables. Any number of threads may probe it at once.
typedef struct CanjuTables CanjuTables;

// A move that has been played.
typedef struct CanjuPlayed {
  // The square that the piece left, as an index into the board.
  uint8_t from;
  // The square that it reached.
  uint8_t to;
} CanjuPlayed;

// A game so far. It may start anywhere up to the position after its last capture.
typedef struct CanjuGame {
  // The board before the first of the moves.
  const char *board;
  // The side that was to move there.
  int turn;
  // The plies that had then passed without a capture.
  uint32_t clock;
  // The moves since, which may be null if there are none.
  const struct CanjuPlayed *moves;
  // Their number.
  uint32_t count;
  // The plies without a capture that draw the game, or 0 for no limit.
  uint32_t limit;
} CanjuGame;

// A legal move and what it is worth.
typedef struct CanjuMove {
  // The square that the piece leaves, as an index into the board.
  uint8_t from;
  // The square that it reaches.
  uint8_t to;
  // `CANJU_LOSS`, `CANJU_DRAW` or `CANJU_WIN`, for the side that plays the move.
  uint8_t result;
  // 1 for a loser's check or chase that it may not keep up for ever: the distance stands still.
  uint8_t repeats;
  // The distance, this move included. It is 0 for a draw, and with `CANJU_WDL`.
  uint32_t plies;
} CanjuMove;

// A position's distance and its moves.
typedef struct CanjuRoot {
  // The position's distance. It is 0 for a draw, and with `CANJU_WDL`.
  uint32_t plies;
  // The number of legal moves.
  uint32_t count;
  // The moves, best first. With distances, a winner that always plays the first wins against
  // every defence; another of the same distance may go round in circles.
  struct CanjuMove moves[CANJU_MAX_MOVES];
} CanjuRoot;

// A piece on its square.
typedef struct CanjuPiece {
  // Its FEN letter: "KABRNCP" for Red and "kabrncp" for Black.
  char letter;
  // Its square, as an index into a board.
  uint8_t square;
} CanjuPiece;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0".
const char *canju_version(void);

// Opens the folder or the pack at `path`, which is UTF-8 on Windows. Each file is opened when first needed.
//
// Returns `CANJU_OK` and sets `*tables`, or returns an error and sets it to null. A path that
// does not exist is `CANJU_ERROR_IO`.
//
// # Safety
// `path` ends in a NUL, and `tables` can be written.
int canju_open(const char *path,
               struct CanjuTables **tables);

// As `canju_open`, for `count` folders or packs. Each table is taken from the first that has it.
//
// # Safety
// `paths` has `count` elements, each of which ends in a NUL, and `tables` can be written.
int canju_open_all(const char *const *paths, uint32_t count, struct CanjuTables **tables);

// Sets the most bytes that the whole process keeps of its tables: by default 1 GiB, or 128 MiB on
// a 32-bit system. Call it before the first probe, since it frees nothing.
void canju_set_cache_limit(uint64_t bytes);

// Closes the tables. Null is allowed.
//
// # Safety
// `tables` came from `canju_open`, and no thread uses it now or later.
void canju_close(struct CanjuTables *tables);

// The number of pieces, kings included, in the largest table that was there on opening: a
// search need not probe positions with more. It is 0 if there was none, or if `tables` is null.
//
// # Safety
// `tables` is null or open.
int canju_max_pieces(const struct CanjuTables *tables);

// Probes a board, which it checks to be legal. Returns `CANJU_LOSS`, `CANJU_DRAW` or `CANJU_WIN` for the side
// to move, or an error, which is negative.
//
// # Safety
// `tables` is open, and `board` has `CANJU_SQUARES` elements.
int canju_probe_wdl(const struct CanjuTables *tables,
                    const char *board,
                    int turn);

// Reads a FEN, in any spelling that the `canju` command takes, into `board` and `*turn`.
// Returns `CANJU_OK`, or an error and writes nothing.
//
// # Safety
// `fen` ends in a NUL, `board` has room for `CANJU_SQUARES` elements, and `turn` can be written.
int canju_parse_fen(const char *fen, char *board, int *turn);

// The calling thread's latest error as a UTF-8 sentence, or "" if it has had none. The text
// lasts until that thread calls this again, or ends.
const char *canju_last_error(void);

// As `canju_probe_root`, for the position that a game has come to. A move that the repetition rule
// or the move limit makes worse has that result, and one that keeps up a foul has `repeats` set.
// The first move is the one to play, and its result is returned.
//
// # Safety
// `tables` is open, the game's `board` has `CANJU_SQUARES` elements and its `moves` have `count`,
// and `root` can be written.
int canju_probe_game(const struct CanjuTables *tables,
                     const struct CanjuGame *game,
                     int metric,
                     struct CanjuRoot *root);

// The probe for inside a search, from `count` pieces in any order. Returns `CANJU_LOSS`,
// `CANJU_DRAW` or `CANJU_WIN` for the side to move, or an error, which is negative.
//
// The position must be legal. If the side that is not to move is in check, or the kings face each
// other, it gets an error or a result that means nothing. Only the tables that were there on
// opening are used. Once a part of a table is cached, a probe in it takes no lock and allocates
// nothing.
//
// # Safety
// `tables` is open, and `pieces` has `count` elements.
int canju_probe_pieces(const struct CanjuTables *tables,
                       const struct CanjuPiece *pieces,
                       uint32_t count,
                       int turn);

// The probe for the root of a search: ranks every legal move by `metric`, `CANJU_DTM`,
// `CANJU_DTC` or `CANJU_WDL`. Returns what `canju_probe_wdl` does, and fills `*root` unless that is
// an error. It looks two plies ahead, so it also needs the tables that captures lead to.
//
// # Safety
// `tables` is open, `board` has `CANJU_SQUARES` elements, and `root` can be written.
int canju_probe_root(const struct CanjuTables *tables,
                     const char *board,
                     int turn,
                     int metric,
                     struct CanjuRoot *root);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CANJU_H */
