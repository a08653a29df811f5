// Generated from src/messages by src/messages/typescript.rs.

/**
 * What the tables say of a game as it stands.
 */
export type Answer = {
/**
 * The result for the side to move.
 */
result: Outcome,
/**
 * Its distance.
 */
plies: number | null,
/**
 * What that counts, unless the answer is from results alone.
 */
metric: Metric | null,
/**
 * The rule that gives the game another result than the table does.
 */
cause: Cause | null,
/**
 * Every move, best first.
 */
moves: Array<Choice>,
/**
 * The best line. It is left out until it is asked for, where it has to be fetched.
 */
line: Array<Move> | null,
/**
 * Whether just one move keeps the result.
 */
only: boolean,
/**
 * Whether the limit or a repetition may yet draw the table's win.
 */
unproved: boolean,
/**
 * Whether the loser can keep the distance still, by checks or chases.
 */
trap: boolean,
/**
 * Whether it would be a draw if no repetition lost.
 */
needsRule: boolean,
/**
 * What the move limit does to it, if that is worth saying.
 */
limit: LimitNote | null,
/**
 * For a win or a loss from results alone: what its distances would take.
 */
distances: Problem | null, };

/**
 * What a server builds.
 */
export type Builder = {
/**
 * The most positions of a table. It is 0 if it builds none.
 */
most: number,
/**
 * Its latest job.
 */
job: Building | null, };

/**
 * A server's job.
 */
export type Building = {
/**
 * The table that it is for.
 */
material: string,
/**
 * How far it has come.
 */
stage: Stage,
/**
 * The share of it that is done, from 0 to 1.
 */
done: number, };

/**
 * A rule that overrides a table's result.
 */
export type Cause = "repetition" | "limit";

/**
 * A move with its value.
 */
export type Choice = {
/**
 * The result for the side that makes it.
 */
result: Outcome,
/**
 * Its distance.
 */
plies: number | null,
/**
 * Whether it is a check or a chase that keeps the distance still.
 */
repeats: boolean,
/**
 * The rule that gives it another result than the table does.
 */
cause: Cause | null,
/**
 * As `h2e2`.
 */
iccs: string,
/**
 * As `C2=5`.
 */
wxf: string,
/**
 * As `炮二平五`.
 */
chinese: string,
/**
 * As `P2-5`.
 */
vietnamese: string, };

/**
 * A position as a picture.
 */
export type Diagram = {
/**
 * The picture.
 */
svg: string, };

/**
 * How a game ends.
 */
export type End = { "kind": "checkmate",
/**
 * Who gives it.
 */
winner: Side, } | { "kind": "stalemate",
/**
 * Who gives it.
 */
winner: Side, } | { "kind": "repetition",
/**
 * Who wins by the other's foul.
 */
winner: Side | null,
/**
 * If the foul is a chase, the FEN letter of the piece that is chased.
 */
chased: string | null, } | { "kind": "limit",
/**
 * The limit.
 */
plies: number, } | { "kind": "noAttackers" } | { "kind": "held",
/**
 * For how long.
 */
plies: number, };

/**
 * A named ending of a manual.
 */
export type Ending = {
/**
 * Its name there.
 */
name: string,
/**
 * The manual: `Tu` or `Liu`.
 */
book: string,
/**
 * Its diagram.
 */
fen: string,
/**
 * The diagram's material.
 */
material: string,
/**
 * The size of its table, unless that is beyond any machine.
 */
positions: number | null,
/**
 * The true result, if it is known.
 */
result: Outcome | null,
/**
 * The plies to mate, if they are known.
 */
plies: number | null,
/**
 * Whether the name claims another result.
 */
differs: boolean, };

/**
 * A position to win or to hold, for the side to move.
 */
export type Exercise = {
/**
 * The position.
 */
fen: string,
/**
 * A number for it and its mirror image, to be sent among those that have been `seen`.
 */
key: number, };

/**
 * A way in which a position is illegal.
 */
export type Fault = "unreachable" | "tooMany" | "noKing" | "doubled" | "facing" | "check";

/**
 * The endings that a search finds.
 */
export type Found = {
/**
 * Their places in the syllabus, the closest matches first.
 */
places: Array<number>, };

/**
 * One game of a file.
 */
export type Game = {
/**
 * What it is called.
 */
title: string | null,
/**
 * All of it that could be read, which the page sends back with its later questions.
 */
pgn: string | null,
/**
 * All that could not.
 */
problems: Array<Text>, };

/**
 * What a file holds.
 */
export type Games = {
/**
 * Its games, with those that cannot be read.
 */
games: Array<Game>,
/**
 * What else was passed over.
 */
remarks: Array<Text>, };

/**
 * How good a player's move was.
 */
export type Grade = {
/**
 * How it stands among the others.
 */
merit: Merit,
/**
 * The rule that spoils it.
 */
cause: Cause | null,
/**
 * The best move.
 */
better: Move,
/**
 * What the other side does after a mistake.
 */
refutation: Array<Move>, };

/**
 * Why a position is illegal, in parts that the page can name and point at.
 */
export type Illegal = {
/**
 * What is wrong.
 */
fault: Fault,
/**
 * The FEN letter of the piece at fault.
 */
piece: string,
/**
 * Its square, and any other that matters.
 */
squares: Array<string>, };

/**
 * A table to build.
 */
export type Job = {
/**
 * Its material.
 */
material: string,
/**
 * Its size.
 */
positions: number,
/**
 * Roughly what its files take.
 */
bytes: number, };

/**
 * What the move limit does to the table's win.
 */
export type LimitEffect = "holds" | "drawn" | "unknown" | "leftOut";

/**
 * The move limit, where it matters.
 */
export type LimitNote = {
/**
 * What it does.
 */
effect: LimitEffect,
/**
 * The plies that it leaves.
 */
left: number, };

/**
 * The position of a table's longest win.
 */
export type Longest = {
/**
 * The position.
 */
fen: string, };

/**
 * The tables' mark on a move.
 */
export type Mark = {
/**
 * What is special about it.
 */
kind: MarkKind,
/**
 * The result that it leaves its player.
 */
after: Outcome,
/**
 * A few moves that are better, or as good.
 */
better: Array<Move>, };

/**
 * What is special about a move.
 */
export type MarkKind = "blunder" | "slow" | "only" | "dual";

/**
 * A table's file within a pack, or all of a file of its own.
 */
export type Member = {
/**
 * Its proper name.
 */
name: string,
/**
 * Its first byte.
 */
start: number,
/**
 * The byte after its last.
 */
end: number, };

/**
 * The tables' files within a file.
 */
export type Members = {
/**
 * In the order in which they lie.
 */
files: Array<Member>, };

/**
 * How a move stands among the others.
 */
export type Merit = "only" | "best" | "keeps" | "slower" | "shorter" | "foul" | "losesTheWin" | "loses";

/**
 * What distances count.
 */
export type Metric = "dtm" | "dtc";

/**
 * A table that is not there.
 */
export type Missing = {
/**
 * What was asked about. Its own table may be there, and lack a smaller one.
 */
material: string,
/**
 * The distances that are wanted.
 */
metric: Metric,
/**
 * The command that builds it.
 */
command: string,
/**
 * Whether the material has its results.
 */
hasResults: boolean,
/**
 * The tables to build, each after those that it needs.
 */
jobs: Array<Job>, };

/**
 * A move in every notation.
 */
export type Move = {
/**
 * As `h2e2`.
 */
iccs: string,
/**
 * As `C2=5`.
 */
wxf: string,
/**
 * As `炮二平五`.
 */
chinese: string,
/**
 * As `P2-5`.
 */
vietnamese: string, };

/**
 * A position of a game.
 */
export type Node = {
/**
 * The move that leads to it.
 */
move: Move | null,
/**
 * The places of the nodes after it, its own line's first.
 */
children: Array<number>,
/**
 * The author's comments.
 */
comments: Array<string>,
/**
 * The author's signs, as PGN numbers them.
 */
glyphs: Array<number>,
/**
 * What the tables say of the move.
 */
mark: Mark | null, };

/**
 * A result for the side to move.
 */
export type Outcome = "win" | "draw" | "loss";

/**
 * Games with their marks, to be saved.
 */
export type Pgn = {
/**
 * The file's text.
 */
pgn: string, };

/**
 * Why there is no answer.
 */
export type Problem = { "code": "missing" } & Missing | { "code": "noTable" } | { "code": "damaged",
/**
 * Its file, for an asker who may know.
 */
file: string | null,
/**
 * What the owner of a folder can do.
 */
remedy: Text | null, } | { "code": "unreadable",
/**
 * Its file, for an asker who may know.
 */
file: string | null,
/**
 * What the owner of a folder can do.
 */
remedy: Text | null, } | { "code": "illegal" } & Illegal | { "code": "badText",
/**
 * What is wrong with it.
 */
reason: Text, } | { "code": "noGames",
/**
 * What is wrong with its first.
 */
reason: Text | null, } | { "code": "fileTooLarge" } | { "code": "allDrawn" } | { "code": "noExercise" } | { "code": "noMoreExercises" } | { "code": "tooLarge" } | { "code": "busy" };

/**
 * A player.
 */
export type Side = "red" | "black";

/**
 * How far a job has come.
 */
export type Stage = "working" | "done" | "cancelled" | "failed";

/**
 * A game's tree of moves, with their marks.
 */
export type Study = {
/**
 * The FEN that it starts from.
 */
start: string,
/**
 * Its positions. The first is the start.
 */
nodes: Array<Node>,
/**
 * Whether any of it is in the tables.
 */
isChecked: boolean,
/**
 * Whether the result that it states is wrong.
 */
hasWrongResult: boolean,
/**
 * The missing table that is most worth having.
 */
trouble: Problem | null, };

/**
 * All that there is to learn.
 */
export type Syllabus = {
/**
 * The named endings.
 */
endings: Array<Ending>,
/**
 * The materials that have exercises, smallest first.
 */
topics: Array<Topic>, };

/**
 * A material that has its results.
 */
export type Table = {
/**
 * The material.
 */
material: string,
/**
 * The distances that it has.
 */
metrics: Array<Metric>,
/**
 * The tables that a capture can lead to.
 */
needs: Array<string>, };

/**
 * The tables that are at hand.
 */
export type Tables = {
/**
 * Those with fewest pieces first.
 */
tables: Array<Table>, };

/**
 * What an exercise asks.
 */
export type Task = "win" | "draw";

/**
 * A reader's account of a fault in the user's text, which it gives in both languages.
 */
export type Text = {
/**
 * In English.
 */
en: string,
/**
 * In Chinese.
 */
zh: string, };

/**
 * A material that has exercises.
 */
export type Topic = {
/**
 * The material.
 */
material: string,
/**
 * The size of its table.
 */
positions: number,
/**
 * What they can ask.
 */
tasks: Array<Task>, };

/**
 * A game's last position.
 */
export type View = {
/**
 * The FEN that the game starts from.
 */
start: string,
/**
 * The moves from there.
 */
played: Array<Move>,
/**
 * The FEN that they lead to, with its clock.
 */
fen: string,
/**
 * Its material.
 */
material: string,
/**
 * The square of the king, if that is in check.
 */
check: string | null,
/**
 * If the position has come before, how the game ends when it comes a third time.
 */
repetition: End | null,
/**
 * How the game has ended.
 */
end: End | null,
/**
 * The legal moves.
 */
legal: Array<Move>,
/**
 * What the tables say, unless they cannot or the game has ended.
 */
answer: Answer | null,
/**
 * Why they cannot.
 */
trouble: Problem | null,
/**
 * How good the last move was of the side that was asked about.
 */
grade: Grade | null, };
