// Every word of the page, in Chinese.
//
// Players count 步 by the winner's moves alone, so a ply is a 半回合.

import { counted, isCrowded, lackingUnder, roughly, sideOf, size } from "./shared.js";

/** @import { Fault, Side } from "../messages.js" */
/** @import { Notation } from "../types.js" */
/** @import { en, Problems } from "./en.js" */

const FANG = { red: "红方", black: "黑方" };
const ZI = Object.fromEntries([..."KABRNCPkabrncp"].map((key, i) => [key, "帅仕相车马炮兵将士象车马炮卒"[i]]));
/** @param {string} letter */
const zi = (letter) => (sideOf(letter) === "red" ? "红" : "黑") + ZI[letter];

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

/** @param {{ winner: Side | null, chased: string | null }} end */
const foul = ({ winner, chased }) => FANG[winner === "red" ? "black" : "red"] + (chased ? `长捉${ZI[chased]}` : "长将");

/** The winner's moves in so many plies. @param {number} plies */
const bu = (plies) => Math.ceil(plies / 2);
/** @param {number} plies */
const rounds = (plies) => (plies % 2 === 0 ? `${plies / 2} 回合` : `${plies} 个半回合`);

/** A square as the board labels it. @param {string} name @param {Notation} notation @param {Side} side Whose numbers its file has. */
function square(name, notation, side) {
  const { file, rank } = counted(name, side);
  const numeral = notation === "chinese" && side === "red" ? " 一二三四五六七八九"[file] : ` ${file} `;
  return notation === "iccs" ? ` ${name} ` : `${FANG[side]}${numeral}路第 ${rank} 行`;
}

/** @type {Record<Fault, (piece: string, squares: string[]) => string>} */
const FAULTS = {
  unreachable: (it, [at]) => `${it}不可能走到${at}。`,
  tooMany: (it, [at]) => `${at}的${it}超出了数量上限。`,
  noKing: (it) => `缺少${it}。`,
  doubled: (it, squares) => `${squares.join("、")}的${it}未过河，不可能同在一路。`,
  facing: () => "将帅不能照面。",
  check: (it, [at]) => `${at}的${it}正在将军，应轮到对方走棋。`,
};

/** @type {Problems} */
const problems = {
  missing(missing) {
    const [name, lacking] = [material(missing.material), lackingUnder(missing)];
    if (lacking.length > 0) return `已有${name}，但还缺${lacking.map(material).join("、")}。`;
    return missing.hasResults ? `${name}的步数可以补算。` : `${name}尚未计算。`;
  },
  noTable: () => "棋子太多，无法建库。请拿掉一些棋子，或选一个实用残局。",
  damaged: ({ file }) => (file ? `所需的残局库 ${file} 已损坏。` : "所需的残局库已损坏，修复办法见服务器日志。"),
  unreadable: ({ file, remedy }) =>
    file && !remedy
      ? `浏览器暂时读不出 ${file}。如果一直如此，请到“残局库”里删除它，再重新获取。`
      : "服务器读不出所需的残局库，原因见其日志。",
  illegal: (it, notation) =>
    FAULTS[it.fault](
      zi(it.piece),
      it.squares.map((name) => square(name, notation, sideOf(it.piece))),
    ).trim(),
  badText: ({ reason }) => `无法读取：${reason.zh}`,
  noGames: ({ reason }) => `这个文件里没有能读取的棋谱。${reason?.zh ?? ""}`,
  fileTooLarge: () => "文件太大，本页无法打开。请把它拆开，或使用 canju annotate 命令。",
  allDrawn: () => "这个残局的所有局面都是和棋，请另选一个。",
  noExercise: () => "这个残局没有这类练习。请换一种题型，或另选残局。",
  noMoreExercises: () => "这个残局的这类练习都做过了，请另选一个。",
  tooLarge: () => "服务器不生成这么大的残局库。",
  busy: () => "服务器正忙，请稍后再试。",
  offline: () => "服务器没有响应。请重新运行 canju serve。",
  forbidden: () => "服务器不接受这个主机名。请加 --name 重新运行 canju serve。",
  crashed: () => "浏览器没能完成这项操作。",
  cancelled: () => "已取消。",
  buildFailed: () => "服务器没能生成，原因见其日志。",
  outOfMemory: () => "浏览器内存不足。",
  tablesOnServer: () =>
    "本页使用服务器上的残局库。请把文件复制到服务器的文件夹，或用 canju serve --dir 指定 .pak 文件。",
  libraryOffline: () => "所需的那部分在线残局库还没有下载，而现在连不上网站。",
  libraryDamaged: () => "在线残局库有一部分校验不符，请告知本页的发布者。",
  badTable: ({ name }) => `${name} 已损坏、不完整，或者不是象棋残局库。`,
  fileUnreadable: ({ name }) => `浏览器无法读取 ${name}。`,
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
  reveal: "看结论",
  conceal: "隐藏",
  turn: "轮到哪方",
  redFirst: "红先",
  blackFirst: "黑先",
  clear: "清空",
  putBack: "撤销",
  clock: "上次吃子以来的半回合数",
  clockShort: "未吃子",
  done: "完成",
  carry: "移动",
  erase: "删除",
  moves: "着法（由优到劣）",
  legal: "合法着法",
  notation: "记谱方式",
  metric: "步数算到哪里（只数胜方的着数）",
  dtm: "距杀棋",
  dtc: "距吃子",
  moveLimit: "自然限着：多少回合不吃子判和",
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
  noAnswer: "暂无结论",
  yourMove: "该你走棋",
  tablesMove: "轮到残局库走棋",
  nobodyAnswers: "没有残局库可以应着，双方都由你来走。",
  fetchLine: "下载最佳变化",
  working: "正在处理…",
  skip: "跳到局面输入框",
  close: "关闭",
  showSaved: "没有下载成功？在这里显示",
  copyPicture: "长按图片即可保存。",
  copyText: "请复制这段文字，存为 .pgn 文件。",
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
  trap: "守方反复将军或捉子时步数不减；长将、长捉不变作负。",
  needsRule: "此局要靠棋规取胜：守方本可长将或长捉，但棋规不允许。",
  problems,
  notices: {
    replaced: "有一个已保存的残局库损坏了，已将它删除。",
    notKept: "浏览器没有空间保存这些残局库，关闭本页后就会丢失。可到“残局库”里删除一些。",
    opened: "残局库已打开。",
    fileNotKept: "浏览器没能保存打开的棋谱，刷新后须重新打开。",
    mayBeCleared: "浏览器空间不足，或一周没有访问本页时，可能会清除这些残局库。",
    libraryOffline: "连不上本页的在线残局库，暂时不能使用。",
    copyByHand: "请从地址栏复制链接。",
  },

  grades: {
    only: "这是唯一正确的着法。",
    best: "这是最佳着法。",
    keeps: "这步棋不改变结果。",
    slower: "仍是胜局，但有更快的胜法。",
    shorter: "还有更顽强的应法。",
    foul: "这是在长将或长捉，不变作负。",
    losesTheWin: "这步棋错失胜机。",
    loses: "这步棋会输。",
  },
  because: { limit: "限着之内已来不及取胜。", repetition: "按重复局面的棋规判定。" },

  exercises: "练习",
  endings: "实用残局",
  ending: "残局",
  task: "题型",
  tasks: { win: "取胜", draw: "守和" },
  level: "难度",
  easy: "初级",
  medium: "中级",
  hard: "高级",
  practise: "开始",
  nextExercise: "下一题",
  oneMove: "只有一步正确。",
  comesBack: "这道题稍后还会再出。",
  solved: "做对了！",
  search: "按名称或子力查找",
  noMatch: "没有这样的残局。",
  books: { Tu: "屠景明", Liu: "刘殿中" },
  bookDiffers: "与书中标题不符",

  openFile: "打开棋谱…",
  openTables: "打开残局库文件…",
  savePgn: "存为 PGN",
  games: "棋局",
  fileHelp: "打开或拖入 XQF、象棋桥、鹏飞、PGN、东萍、WXF、文本、CSV、JSON 或 zip 文件，查看变着，并标出错着。",
  unreadable: "无法读取",
  wrongResult: "棋谱所写的结果不对。",
  unchecked: "未作任何检查：这盘棋没有走到残局库收录的局面。",
  authorsSign: "作者的评注符号",
  remove: "删除",
  removeAnyway: "仍要删除",
  deleted: "已删除",
  resultsOnly: "只有胜负和",
  lacksResults: "缺少 .wdl 文件，无法使用",
  waitToDelete: "正在计算时不能删除残局库。",
  notKept: "未保存",

  size,
  piece: zi,
  square: (name, notation, side) => square(name, notation, side).trim(),
  material: (name) => (isCrowded(name) ? `共 ${name.length} 子` : material(name)),
  pick: (text) => text.zh,
  distance: bu,
  describe: material,
  toMove: (side, inCheck) => `${FANG[side]}走棋${inCheck ? "，正被将军" : ""}`,
  youPlay: (side) => `你执${FANG[side]}，残局库应着。`,
  played: (side, move) => `${FANG[side]}走了${move}`,
  wins: (side, distance) => `${FANG[side]} ${bu(distance)} 步胜`,
  winsBare: (side) => `${FANG[side]}胜`,
  unproved: (side) => `${FANG[side]}占优，能否及时取胜尚未证明`,
  resultsAlone: "此残局库只有胜负和，没有步数。保持胜势的着法不一定能接近杀局。",
  converts: (side, distance) => `${FANG[side]}胜，${bu(distance)} 步内杀棋或吃子`,
  limit: (limit) => (limit ? `限 ${rounds(limit)}` : "不限着"),
  limits: {
    leftOut: () => "起始局面的胜法超出自然限着，按排局对待，不计限着。",
    holds: (left) => `距自然限着还有 ${rounds(left)}，须在此之前杀棋或吃子，有些胜法已来不及。`,
    drawn: (left) => `不计限着是胜局，但剩下的 ${rounds(left)}不够，或吃子之后仍会超出限着。`,
    unknown: (left) => `距自然限着还有 ${rounds(left)}，不能确定是否来得及杀棋或吃子。`,
  },
  value: (result, distance) =>
    (typeof distance === "number" ? `${bu(distance)} 步` : "") + { win: "胜", draw: "和", loss: "负" }[result],
  ended(end) {
    if (end.kind === "limit") return `和棋：${rounds(end.plies)}未吃子`;
    if (end.kind === "held") return `和棋：已守和 ${rounds(end.plies)}`;
    if (end.kind === "noAttackers") return "和棋：双方均无进攻子力";
    if (end.kind !== "repetition") return `${end.kind === "checkmate" ? "绝杀" : "困毙"}，${FANG[end.winner]}胜`;
    return end.winner ? `${foul(end)}，判负` : "和棋：双方不变";
  },
  repetition: (end) =>
    `局面重复。${end.kind === "repetition" && end.winner ? `${foul(end)}，不变作负。` : "双方不变作和。"}`,
  refutation: (moves) => `对方可走：${moves}。`,
  better: (move) => `应走${move}。`,
  cost(tables, bytes, seconds) {
    const [number, unit] = roughly(seconds);
    return `需要 ${tables} 个残局库，约 ${size(bytes)}，用时约 ${number} ${["秒", "分钟", "小时", "天"][unit]}。`;
  },
  solving: (name) => `正在计算${material(name)}…`,
  winIt: (side) => `${FANG[side]}先走，取胜。`,
  holdIt: (side, moves) => `${FANG[side]}先走，守和 ${moves} 回合。`,
  score: ({ solved, tried }) => (tried ? `已做 ${tried} 题，一次做对 ${solved} 题。` : ""),
  unsolved: (positions) => (positions ? "需大型库" : "无法建库"),
  mark: ({ kind, after }, better) =>
    ({
      blunder: `${after === "draw" ? "错失胜机" : "败着"}，应走 ${better}`,
      slow: `缓着，更快的是 ${better}`,
      only: "唯一着法",
      dual: `别解：${better}`,
    })[kind],
  unread: (shown, more) => `有内容未能读取：\n${shown}${more > 0 ? `\n另有 ${more} 处` : ""}`,
  storedHelp: (tables, bytes) =>
    tables ? `浏览器里存有 ${tables} 个残局库，共 ${size(bytes)}。` : "还没有残局库。算过的残局会保存在这里。",
  libraryHelp: (tables) => `本页的在线残局库有 ${tables} 个残局，用到哪里才下载哪里。`,
  lacks: (names) => `缺 ${names.join("、")}`,
  neededBy: (names) => `删除之后，这些残局的部分局面将无法回答：${names.map(material).join("、")}。`,
  saved: (name) => `已存为 ${name}。`,
  leftOut: ({ games, others }) =>
    `其中不含无法读取的内容：${[games && `${games} 盘棋`, others && `${others} 处文字及其后的着法`].filter(Boolean).join("，")}。请保留原文件。`,
  servedHelp: (tables) => `服务器的文件夹里有 ${tables} 个残局库。`,
};
