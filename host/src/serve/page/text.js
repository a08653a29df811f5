// Every word of the page, in English and in Chinese.

import { isRed } from "./fen.js";

const SIDES = { red: "Red", black: "Black" };
const KINDS = { K: "king", A: "advisor", B: "elephant", R: "rook", N: "horse", C: "cannon", P: "pawn" };
const plies = (count) => (count === 1 ? "1 ply" : `${count} plies`);

const en = {
  tagline: "Exact xiangqi endgames",
  otherLanguage: "中文",
  letters: "Letters",
  glyphs: "Characters",
  first: "Go to the start",
  back: "Step back",
  forward: "Step forward",
  last: "Go to the end of the line",
  flip: "Flip",
  analyse: "Analyse",
  play: "Play",
  edit: "Set up",
  hint: "Hint",
  undo: "Take back",
  swap: "Change sides",
  turn: "Side to move",
  redFirst: "Red to move",
  blackFirst: "Black to move",
  clear: "Clear",
  done: "Done",
  carry: "Move",
  erase: "Erase",
  moves: "Moves, best first",
  legal: "Legal moves",
  notation: "Notation",
  metric: "What distances count",
  dtm: "to mate",
  dtc: "to capture",
  line: "Best line",
  game: "Game",
  fen: "Paste a FEN or a link",
  load: "Load",
  examples: "Longest win of a table…",
  share: "Copy link",
  copied: "Copied",
  copyByHand: "Copy the link from the box.",
  best: "best",
  repeats: "repeats",
  drawn: "Draw",
  unknown: "Not in the tables",
  editing: "Set up a position",
  editHelp: "Pick a piece, then where it goes.",
  offline: "The server does not answer. Is canju serve still running?",
  missing: "A table that this position needs has not been built. To build it, run:",
  noTable: "No table can hold this many pieces.",
  damaged: "A table that this position needs cannot be read. The server's log names it.",
  trap: "The distance stands still while the defender repeats checks or chases. It may not do so for ever.",
  wasBest: "That was a best move.",
  wasSlower: "Still winning, but there was a quicker way.",
  wasShorter: "There was a longer defence.",
  lostWin: "That move lets the win slip.",
  lostDraw: "That move loses.",
  piece: (letter) => `${isRed(letter) ? "Red" : "Black"} ${KINDS[letter.toUpperCase()]}`,
  material: (name) => name,
  toMove: (side) => `${SIDES[side]} to move`,
  youPlay: (side) => `You play ${SIDES[side]}; the table answers.`,
  wins: (side, count) => `${SIDES[side]} wins in ${plies(count)}`,
  converts: (side, count) => `${SIDES[side]} wins: mate or capture in ${plies(count)}`,
  ended: (side, check) => `${SIDES[side]} wins by ${check ? "checkmate" : "stalemate"}`,
  value: (result, count) => ({ win: `Win in ${count}`, draw: "Draw", loss: `Loss in ${count}` })[result],
  repetition: ({ loser, chased }) => {
    const foul = chased ? `chase of the ${KINDS[chased.toUpperCase()]}` : "check";
    const end = loser ? `${SIDES[loser]} loses by perpetual ${foul}` : "the game is drawn";
    return `The position has repeated. If neither side varies, ${end}.`;
  },
  refusal: ({ error }) => error,
  allDrawn: "Every position of that table is a draw.",
};

const FANG = { red: "红方", black: "黑方" };
const ZI = Object.fromEntries([..."KABRNCPkabrncp"].map((key, i) => [key, "帅仕相车马炮兵将士象车马炮卒"[i]]));
const zi = (letter) => (isRed(letter) ? "红" : "黑") + ZI[letter];

/** One side of a material as players say it: attackers first. */
function army(letters, paint) {
  const named = [..."RNCPAB"].map((kind) => {
    const count = letters.split(kind).length - 1;
    return count === 0 ? "" : ["", "双", "三", "四", "五"][count - 1] + ZI[paint(kind)];
  });
  return (
    named.join("").replace(/双(.)双([相象])$/, (all, a, b) => ("仕士".includes(a) ? `${a}${b}全` : all)) ||
    `单${ZI[paint("K")]}`
  );
}

const ILLEGAL = {
  unreachable: ({ piece, squares }) => `${zi(piece)}不可能走到 ${squares[0]}。`,
  tooMany: ({ piece, squares }) => `${squares[0]} 的${zi(piece)}超出了数量上限。`,
  noKing: ({ piece }) => `缺少${zi(piece)}。`,
  doubled: ({ piece, squares }) => `${squares.join("、")} 的${zi(piece)}未过河，不可能同在一路。`,
  facing: () => "将帅不能照面。",
  check: ({ piece, squares }) => `${squares[0]} 的${zi(piece)}正在将军，应轮到对方走棋。`,
};

const zh = {
  tagline: "象棋残局库",
  otherLanguage: "English",
  letters: "字母",
  glyphs: "汉字",
  first: "回到开始",
  back: "后退一步",
  forward: "前进一步",
  last: "走到最后",
  flip: "翻转",
  analyse: "分析",
  play: "对弈",
  edit: "摆棋",
  hint: "提示",
  undo: "悔棋",
  swap: "换边",
  turn: "轮到哪方",
  redFirst: "红先",
  blackFirst: "黑先",
  clear: "清空",
  done: "完成",
  carry: "移动",
  erase: "删除",
  moves: "着法（由优到劣）",
  legal: "合法着法",
  notation: "记谱方式",
  metric: "步数的算法（一方走一着为一步）",
  dtm: "距杀棋",
  dtc: "距吃子",
  line: "最佳变化",
  game: "棋谱",
  fen: "粘贴 FEN 或链接",
  load: "载入",
  examples: "各残局的最长胜局…",
  share: "复制链接",
  copied: "已复制",
  copyByHand: "请从输入框复制链接。",
  best: "最佳",
  repeats: "循环",
  drawn: "和棋",
  unknown: "残局库未收录",
  editing: "摆棋",
  editHelp: "先选棋子，再点要放的位置。",
  offline: "服务器没有响应。canju serve 还在运行吗？",
  missing: "这个局面所需的残局库尚未生成。生成命令：",
  noTable: "棋子太多，无法建库。",
  damaged: "这个局面所需的残局库无法读取，详见服务器日志。",
  trap: "守方反复将军或捉子时步数不减；长将、长捉不变作负。",
  wasBest: "这是最佳着法。",
  wasSlower: "仍是胜局，但有更快的胜法。",
  wasShorter: "还有更顽强的应法。",
  lostWin: "这步棋错失胜机。",
  lostDraw: "这步棋会输。",
  piece: zi,
  material: (name) => {
    const [, red, black] = name.split("K");
    return `${army(red, (kind) => kind)}对${army(black, (kind) => kind.toLowerCase())}`;
  },
  toMove: (side) => `${FANG[side]}走棋`,
  youPlay: (side) => `你执${FANG[side]}，残局库应着。`,
  wins: (side, count) => `${FANG[side]} ${count} 步胜`,
  converts: (side, count) => `${FANG[side]}胜，${count} 步内杀棋或吃子`,
  ended: (side, check) => `${check ? "绝杀" : "困毙"}，${FANG[side]}胜`,
  value: (result, count) => ({ win: `${count} 步胜`, draw: "和", loss: `${count} 步负` })[result],
  repetition: ({ loser, chased }) =>
    `局面重复。${loser ? `${FANG[loser]}${chased ? `长捉${ZI[chased]}` : "长将"}，不变作负。` : "双方不变作和。"}`,
  allDrawn: "这个残局的所有局面都是和棋。",
  refusal: ({ error, illegal }) => (illegal ? ILLEGAL[illegal.kind](illegal) : `无法读取：${error}`),
};

export const LANGUAGES = { en, zh };
