// Every word of the page, in Chinese.

import { isRed } from "./fen.js";
import { roughly, size } from "./text-en.js";

/** @import { en } from "./text-en.js" */
/** @import { End, Illegal, Side } from "./types.js" */

const FANG = { red: "红方", black: "黑方" };
const ZI = Object.fromEntries([..."KABRNCPkabrncp"].map((key, i) => [key, "帅仕相车马炮兵将士象车马炮卒"[i]]));
/** @param {string} letter */
const zi = (letter) => (isRed(letter) ? "红" : "黑") + ZI[letter];

/** One side of a material as players say it: attackers first. @param {string} letters @param {Side} side */
function army(letters, side) {
  const name = (/** @type {string} */ kind) => ZI[side === "red" ? kind : kind.toLowerCase()];
  const named = [..."RNCPAB"].map((kind) => {
    const count = letters.split(kind).length - 1;
    return count === 0 ? "" : ["", "双", "三", "四", "五"][count - 1] + name(kind);
  });
  return named.join("").replace(/双([仕士])双([相象])$/, "$1$2全") || `单${name("K")}`;
}

/** @param {string} name */
function material(name) {
  const [, red, black] = name.split("K");
  return `${army(red, "red")}对${army(black, "black")}`;
}

/** @param {End} end */
const foul = ({ winner, chased }) => FANG[winner === "red" ? "black" : "red"] + (chased ? `长捉${ZI[chased]}` : "长将");

/** @type {Record<Illegal["kind"], (illegal: Illegal) => string>} */
const ILLEGAL = {
  unreachable: ({ piece, squares }) => `${zi(piece)}不可能走到 ${squares[0]}。`,
  tooMany: ({ piece, squares }) => `${squares[0]} 的${zi(piece)}超出了数量上限。`,
  noKing: ({ piece }) => `缺少${zi(piece)}。`,
  doubled: ({ piece, squares }) => `${squares.join("、")} 的${zi(piece)}未过河，不可能同在一路。`,
  facing: () => "将帅不能照面。",
  check: ({ piece, squares }) => `${squares[0]} 的${zi(piece)}正在将军，应轮到对方走棋。`,
};

/** @type {typeof en} */
export const zh = {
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
  learn: "学习",
  file: "棋谱",
  tables: "残局库",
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
  moveLimit: "自然限着：多少步不吃子判和",
  line: "最佳变化",
  game: "对局",
  fen: "粘贴 FEN 或链接",
  load: "载入",
  examples: "各残局的最长胜局…",
  share: "复制链接",
  copied: "已复制",
  saveImage: "保存图片",
  best: "最佳",
  only: "唯一着法",
  repeats: "循环",
  causes: { limit: "因自然限着", repetition: "因重复局面" },
  drawn: "和棋",
  drawnBy: { limit: "和棋：限着之内无法取胜", repetition: "和棋：重复局面" },
  gameOver: "对局结束",
  unknown: "残局库未收录",
  noPosition: "没有局面",
  editing: "摆棋",
  editHelp: "先选棋子，再点要放的位置。",
  board: "棋盘。用方向键选位置，按回车拿起或放下棋子。",
  boardInSetUp: "棋盘。键入 K、A、B、R、N、C、P 放棋子，红方用大写；按 Delete 删除。",
  pickedUp: "已拿起",
  target: "可以走到这里",

  retry: "再试一次",
  cancel: "取消",
  correct: "到摆棋中修改",
  startAfresh: "重新开始",
  solveHere: "在浏览器里计算",
  solveOnServer: "让服务器生成",
  buildByCommand: "生成命令：",
  orServeGenerate: "用 canju serve --generate 启动，就能在本页生成较小的残局库。",
  buildAndPack: "浏览器算不了这么多。请在电脑上运行下面两条命令，再把 .pak 文件拖到本页：",
  noTable: "棋子太多，无法建库。请拿掉一些棋子，或选一个实用残局。",
  damaged: "这个局面所需的残局库无法读取，修复办法见服务器日志。",
  trap: "守方反复将军或捉子时步数不减；长将、长捉不变作负。",
  needsRule: "此局要靠棋规取胜：守方本可长将或长捉，但棋规不允许。",
  phrases: {
    offline: "服务器没有响应。请重新运行 canju serve。",
    crashed: "浏览器没能完成这项操作。",
    allDrawn: "这个残局的所有局面都是和棋，请另选一个。",
    noExercise: "这个残局没有这类练习。请换一种题型，或另选残局。",
    noGames: "这个文件里没有棋谱，请另选一个。",
    tooLarge: "服务器不生成这么大的残局库。",
    tooLargeToSearch: "这个残局库太大，无法在这里出题。请使用 canju find 命令。",
    busy: "服务器正在生成别的残局库。",
    buildFailed: "服务器没能生成，原因见其日志。",
    outOfMemory: "浏览器内存不足。",
    tablesOnServer: "本页使用服务器上的残局库。请把文件复制到服务器的文件夹，或用 canju serve --dir 指定 .pak 文件。",
  },
  notices: {
    replaced: "有一个已保存的残局库损坏了，已将它删除。",
    notKept: "浏览器没有空间保存这些残局库，关闭本页后就会丢失。可到“残局库”里删除一些。",
    opened: "残局库已打开。",
    copyByHand: "请从地址栏复制链接。",
  },

  grades: {
    Only: "这是唯一正确的着法。",
    Best: "这是最佳着法。",
    Keeps: "这步棋不改变结果。",
    Slower: "仍是胜局，但有更快的胜法。",
    Shorter: "还有更顽强的应法。",
    Foul: "这是在长将或长捉，不变作负。",
    LosesTheWin: "这步棋错失胜机。",
    Loses: "这步棋会输。",
  },
  because: { limit: "限着之内已来不及取胜。", repetition: "按重复局面的棋规判定。" },

  exercises: "练习",
  endings: "实用残局",
  ending: "残局",
  task: "题型",
  win: "取胜",
  draw: "守和",
  level: "难度",
  easy: "初级",
  medium: "中级",
  hard: "高级",
  practise: "开始",
  nextExercise: "下一题",
  oneMove: "只有一步正确。",
  solved: "做对了！",
  search: "按名称或子力查找",
  noMatch: "没有这样的残局。",
  books: { Tu: "屠景明", Liu: "刘殿中" },
  bookDiffers: "与书中标题不符",

  openFile: "打开棋谱…",
  openTables: "打开残局库文件…",
  savePgn: "存为 PGN",
  games: "棋局",
  fileHelp: "打开或拖入 XQF、象棋桥、PGN、东萍、WXF、CSV 或 JSON 文件，查看变着，并标出错着。",
  unreadable: "无法读取",
  wrongResult: "棋谱所写的结果不对。",
  remove: "删除",
  notKept: "未保存",

  size,
  piece: zi,
  material,
  describe: material,
  toMove: (side, inCheck) => `${FANG[side]}走棋${inCheck ? "，正被将军" : ""}`,
  youPlay: (side) => `你执${FANG[side]}，残局库应着。`,
  played: (side, move) => `${FANG[side]}走了${move}`,
  wins: (side, distance) => `${FANG[side]} ${distance} 步胜`,
  winsBare: (side) => `${FANG[side]}胜`,
  unproved: (side) => `${FANG[side]}占优，能否及时取胜尚未证明`,
  study: "起始局面的胜法超出自然限着，按排局对待，不计限着。",
  resultsAlone: "此残局库只有胜负和，没有步数。保持胜势的着法不一定能接近杀局。",
  converts: (side, distance) => `${FANG[side]}胜，${distance} 步内杀棋或吃子`,
  limit: (limit) => (limit ? `限 ${limit} 步` : "不限着"),
  limits: {
    holds: (left) => `距自然限着还有 ${left} 步，须在此之前杀棋或吃子，有些胜法已来不及。`,
    drawn: (left) => `不计限着是胜局，但剩下的 ${left} 步不够，或吃子之后仍会超出限着。`,
    unknown: (left) => `距自然限着还有 ${left} 步，不能确定是否来得及杀棋或吃子。`,
  },
  value: (result, distance) =>
    (typeof distance === "number" ? `${distance} 步` : "") + { win: "胜", draw: "和", loss: "负" }[result],
  ended(end) {
    const { kind, winner, plies = 0 } = end;
    if (winner && kind === "repetition") return `${foul(end)}，判负`;
    if (winner) return `${kind === "checkmate" ? "绝杀" : "困毙"}，${FANG[winner]}胜`;
    if (kind === "limit") return `和棋：${plies} 步未吃子`;
    if (kind === "held") return `和棋：已守和 ${plies / 2} 回合`;
    return kind === "repetition" ? "和棋：双方不变" : "和棋：双方均无进攻子力";
  },
  repetition: (end) => `局面重复。${end.winner ? `${foul(end)}，不变作负。` : "双方不变作和。"}`,
  refusal: ({ error, illegal }) => (illegal ? ILLEGAL[illegal.kind](illegal) : `无法读取：${error}`),
  refutation: (moves) => `对方可走：${moves}。`,
  better: (move) => `应走${move}。`,
  noResults: (name) => `${material(name)}尚未计算。`,
  noDistances: (name) => `${material(name)}的步数可以补算。`,
  cost(tables, bytes, seconds) {
    const [number, unit] = roughly(seconds);
    return `需要 ${tables} 个残局库，约 ${size(bytes)}，用时约 ${number} ${["秒", "分钟", "小时", "天"][unit]}。`;
  },
  solving: (name) => `正在计算${material(name)}…`,
  winIt: (side) => `${FANG[side]}先走，取胜。`,
  holdIt: (side, moves) => `${FANG[side]}先走，守和 ${moves} 回合。`,
  score: (solved, tried) => (tried ? `已做 ${tried} 题，一次做对 ${solved} 题。` : ""),
  unsolved: (positions) => (positions ? "需大型库" : "无法建库"),
  mark: ({ kind, after }, better) =>
    ({
      blunder: `${after === "draw" ? "错失胜机" : "败着"}，应走 ${better}`,
      slow: `缓着，更快的是 ${better}`,
      only: "唯一着法",
      dual: `别解：${better}`,
    })[kind],
  problems: (shown, more) => `有内容未能读取：\n${shown}${more > 0 ? `\n另有 ${more} 处` : ""}`,
  storedHelp: (tables, bytes) =>
    tables ? `浏览器里存有 ${tables} 个残局库，共 ${size(bytes)}。` : "还没有残局库。算过的残局会保存在这里。",
  servedHelp: (tables) => `服务器的文件夹里有 ${tables} 个残局库。`,
};
