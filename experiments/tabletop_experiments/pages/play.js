// The playing page. The game lives in the server, so a reload loses nothing.
"use strict";

// Between the others' moves, and before the first if yours can still be taken back.
const PAUSE = 700;
const GRACE = 1800;
// With no more clickable pieces than this, each is outlined.
const FEW = 100;
const KEYS = {
  B: "goes to the board",
  C: "goes to the choices",
  "Arrow keys": "go from piece to piece, or from choice to choice",
  Enter: "clicks a piece, or makes a choice",
  Escape: "cancels a pick, or a move that you have begun",
  U: "takes your move back",
  H: "asks for a hint",
  G: "lets the others go on",
  "/": "finds a choice by its words",
  R: "shows the rules",
};

let view = null;
// The pieces that have been picked. They narrow the choices to those that all of them mean.
let picked = [];
// How the picked unit's moves go on, each as an action, a next action and its label.
let targets = [];
// The target that was clicked, if several of those moves reach it.
let aimed = null;
let hints = [];
let timer = null;

const isWaiting = () => !view.result && view.player !== view.seat;
const order = (route, body = {}) => ask(route, { step: view.step, ...body });
const means = (piece, action) => actionsOf(piece).includes(action);
const narrowed = (pieces) => view.choices.filter(([action]) => pieces.every((piece) => means(piece, action)));
const reaching = (piece) => targets.filter(([, next]) => means(piece, next));

// Runs a request, and then lets the others move at their pace.
async function act(task) {
  if (isBusy()) return;
  clearTimeout(timer);
  const worked = await attempt(task, async () => show(await ask("view")));
  const pace = byId("pace").value;
  if (!worked || !isWaiting() || pace === "asked") return;
  document.body.dataset.state = "waiting";
  timer = setTimeout(advance, pace === "at once" ? 0 : view.why_final ? PAUSE : GRACE, pace === "at once");
}

const advance = (all) => isWaiting() && act(async () => show(await order("advance", { all })));

const play = (...actions) =>
  act(async () => {
    for (const action of actions) show(await order("move", { action }), action);
  });

function pick(pieces) {
  [picked, targets, aimed] = [pieces, [], null];
  showChoices();
  if (!pieces.length || !("picks" in pieces[0].dataset)) return;
  act(async () => {
    const found = await order("targets", { actions: narrowed(pieces).map(([action]) => action) });
    if (picked === pieces) targets = found.targets;
    showChoices();
  }).then(() => tipped && showTip(tipped));
}

function takeBack() {
  if (picked.length) pick([]);
  else if (view.why_final) showError(`Nothing can be taken back: ${view.why_final}.`);
  else act(async () => show(await order("take-back")));
}

function askForHint() {
  if (!view.choices.length) return;
  act(async () => {
    byId("note").textContent = "Looking for the best moves…";
    ({ hints } = await order("hint"));
    byId("filter").value = "";
    pick([]);
    byId("choices").firstChild.focus();
  });
}

board.meaning = (piece) => {
  if (!view || isBusy()) return null;
  const ways = reaching(piece);
  if (ways.length === 1) return { words: ways[0][2], isMove: true, run: () => play(...ways[0].slice(0, 2)) };
  if (ways.length) return { words: "Choose how.", run: () => ((aimed = piece), showChoices()) };
  if (picked.includes(piece)) return { words: "Put it back.", run: () => pick(picked.filter((other) => other !== piece)) };
  const pieces = narrowed([...picked, piece]).length && !targets.length ? [...picked, piece] : [piece];
  const choices = narrowed(pieces);
  if (choices.length === 1 && !("picks" in piece.dataset)) {
    return { words: choices[0][1], isMove: true, run: () => play(choices[0][0]) };
  }
  return choices.length ? { words: "Pick it.", run: () => pick(pieces) } : null;
};

function show(next, played) {
  const focused = document.activeElement;
  const wasChoosing = [document.body, byId("filter")].includes(focused) || byId("decision").contains(focused);
  [view, picked, targets, aimed, hints] = [next, [], [], null, []];
  document.title = byId("title").textContent = view.title;
  byId("rules").hidden = !view.rules;
  byId("filter").value = "";
  byId("tools").hidden = Boolean(view.result);
  byId("ending").hidden = !view.result;
  if (view.result) showResult(view.result);
  showPicture(view.picture, view.marks);
  showChoices();
  showLog();
  if (wasChoosing || view.result) focusChoice(played);
}

// The same choice if it is offered again, and otherwise the first.
function focusChoice(action) {
  const buttons = [...byId("choices").children];
  const choice = buttons.find((button) => button.value === String(action)) ?? buttons[0];
  (choice ?? byId("decision")).focus();
}

// What the others did since your last move stands out.
function showLog() {
  const log = byId("log");
  const yours = view.events.findLastIndex(([, seat]) => seat === view.seat);
  const kept = [...log.children].findIndex((line, number) => line.textContent !== view.events[number]?.[0]);
  if (kept >= 0) [...log.children].slice(kept).forEach((line) => line.remove());
  log.append(...view.events.slice(log.children.length).map(([text]) => element("li", text)));
  view.events.forEach(([, seat], number) => {
    log.children[number].className = seat === view.seat ? "own" : number > yours ? "fresh" : "";
  });
  const fresh = view.events.length - 1 - yours;
  byId("news").textContent = fresh ? `${fresh} new since your last move` : "";
  scrollLog();
}

// To its end, but at your turn no further than the first of the news.
function scrollLog() {
  const first = byId("choices").firstChild && byId("log").querySelector(".fresh");
  byId("log").scrollTop = first ? first.offsetTop : byId("log").scrollHeight;
}

function question() {
  if (view.result) return view.events.at(-1)[0];
  return isWaiting() ? `Seat ${view.player} (${view.agents[view.player]}) moves next…` : view.question;
}

function note() {
  if (targets.length && !aimed) return "Click one of its targets, or choose here.";
  if (picked.length) return "Click another piece, or choose here.";
  if (hints.length) return hints[0].win_chance === null ? "The hint is first." : "The best moves are first, with your chance of winning.";
  return isWaiting() && !view.why_final ? "Until then you can take your move back." : "";
}

function choiceButton(actions, label) {
  const [name, rest] = splitLabel(label);
  const hint = hints.find(({ action }) => action === actions[0]);
  const parts = [element("b", name), rest];
  if (hint) parts.unshift(element("mark", hint.win_chance === null ? "Hint" : percent(hint.win_chance)));
  const plan = hint?.plan ? ` The whole move could be: “${hint.plan}”` : "";
  if (hint && hint.lead !== null) parts.push(element("small", `Expected final lead: ${hint.lead}.${plan}`));
  const button = element("button", parts, { value: actions[0], onclick: () => play(...actions) });
  const point = (is) => board.pieces.forEach((piece) => piece.classList.toggle("pointed", is && means(piece, actions[0])));
  button.onpointerenter = () => point(true);
  button.onfocus = () => point(button.matches(":focus-visible"));
  button.onpointerleave = button.onblur = () => point(false);
  return button;
}

function showChoices() {
  const hadFocus = byId("choices").contains(document.activeElement);
  const words = byId("filter").value.toLowerCase().split(" ");
  const rank = ([action]) => (hints.findIndex((hint) => hint.action === action) + 1 || Infinity);
  const fitting = narrowed(picked).filter(([, ...texts]) => words.every((word) => texts.join(" ").toLowerCase().includes(word)));
  const labelOf = (action) => view.choices.find(([other]) => other === action)[1];
  const buttons = aimed
    ? reaching(aimed).map(([action, next, label]) => choiceButton([action, next], `${labelOf(action)} ${label}`))
    : fitting.sort((a, b) => rank(a) - rank(b) || 0).map(([action, label]) => choiceButton([action], label));
  byId("choices").replaceChildren(...buttons);
  byId("decision").scrollTop = 0;
  byId("question").textContent = question();
  byId("note").textContent = note();
  const canUndo = picked.length || !view.why_final;
  const isCancel = picked.length || (canUndo && view.is_mid_move);
  Object.assign(byId("undo"), { textContent: isCancel ? "Cancel" : "Take back", ariaDisabled: !canUndo });
  byId("filter").placeholder = view.choices.length > 1 ? `Find in ${view.choices.length}` : "Find";
  byId("hint").ariaDisabled = !view.choices.length;
  byId("go").ariaDisabled = !isWaiting();
  markPieces();
  if (hadFocus) focusChoice();
}

function markPieces() {
  const fitting = new Map(board.pieces.map((piece) => [piece, narrowed([...picked, piece]).length]));
  const areFew = [...fitting.values()].filter(Boolean).length <= FEW;
  const everything = narrowed(picked).length;
  byId("board").classList.toggle("picking", picked.length > 0);
  for (const piece of board.pieces) {
    const isTarget = reaching(piece).length > 0;
    const isImplied = picked.length > 0 && fitting.get(piece) === everything && !targets.length;
    piece.classList.toggle("open", isTarget || narrowed([piece]).length > 0);
    piece.classList.toggle("offered", areFew && fitting.get(piece) > 0);
    piece.classList.toggle("target", isTarget);
    piece.classList.toggle("chosen", isImplied || [...picked, aimed].includes(piece) || (!picked.length && means(piece, hints[0]?.action)));
  }
}

byId("decision").onkeydown = (event) => {
  const way = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
  const buttons = [...byId("choices").children];
  if (!way || !buttons.length) return;
  event.preventDefault();
  buttons.at((buttons.indexOf(event.target) + way) % buttons.length).focus();
};
byId("filter").oninput = showChoices;
byId("filter").onkeydown = (event) => {
  if (!["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter" && byId("choices").children.length === 1) byId("choices").firstChild.click();
  else focusChoice();
};
byId("undo").onclick = takeBack;
byId("hint").onclick = askForHint;
byId("go").onclick = () => advance(true);
byId("rematch").onclick = () => act(async () => openGame(await order("rematch")));
byId("review").onclick = () => (byId("note").textContent = "Judging every move. A long game takes a minute or two…");
byId("rules").onclick = () => view.rules && readRules(view.rules);
byId("words").onclick = () => read("The position in words", element("pre", view.text));
byId("keys").onclick = () => read("Keys", Object.entries(KEYS).map(([key, use]) => element("p", [element("b", key), ` ${use}.`])));
byId("pace").value = localStorage.getItem("pace") ?? "one by one";
byId("pace").onchange = ({ target }) => {
  localStorage.setItem("pace", target.value);
  act(async () => {});
};
new ResizeObserver(scrollLog).observe(byId("log"));
document.fonts.onloadingdone = scrollLog;
onKeys({
  Escape({ target }) {
    if (target === byId("filter") || byId("filter").value) {
      byId("filter").value = "";
      showChoices();
      focusChoice();
    } else if (byId("undo").textContent === "Cancel") takeBack();
  },
  b: () => board.stops.find((stop) => stop.tabIndex === 0)?.focus(),
  c: () => focusChoice(),
  u: takeBack,
  h: askForHint,
  g: byId("go").onclick,
  r: byId("rules").onclick,
  "/": () => byId("filter").focus(),
});
act(async () => show(await ask("view")));
