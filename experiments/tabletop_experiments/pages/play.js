// The playing page. The game lives in the server, so a reload loses nothing.
"use strict";

const PAUSE = 500;
// With no more clickable shapes than this, each is outlined.
const FEW = 64;

let view = null;
// The shapes that have been clicked. They narrow the legal moves to those that all of them mean.
let clicked = [];
let hinted = null;

const withToken = (route) => route + location.search;
const actionsOf = (shape) => shape.dataset.actions.split(" ").filter(Boolean).map(Number);
const isWaiting = () => !view.result && view.player !== view.seat;
const isBusy = () => document.body.ariaBusy === "true";

async function ask(route, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ step: view.step, ...body }),
  };
  const response = await fetch(withToken(route), post).catch(() => {
    throw new Error("the game does not answer. Is tabletop play still running?");
  });
  const answer = await response.json();
  if (response.status === 409) show(await ask("/view"));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Runs one request, and then the agents' moves. Clicks in the meantime are ignored.
async function attempt(task) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  showError("");
  try {
    await task();
    while (isWaiting()) {
      const slowly = byId("slowly").checked;
      const pause = new Promise((resume) => setTimeout(resume, slowly ? PAUSE : 0));
      const [next] = await Promise.all([ask("/advance", { all: !slowly }), pause]);
      show(next);
    }
  } catch (error) {
    showError(`Sorry: ${error.message}`);
  }
  document.body.ariaBusy = "false";
}

const play = (action) => attempt(async () => show(await ask("/move", { action })));

function show(next) {
  [view, clicked, hinted] = [next, [], null];
  document.title = byId("title").textContent = view.title;
  document.body.dataset.step = view.step;
  byId("rules").textContent = view.rules;
  byId("rules-section").hidden = !view.rules;
  byId("text").textContent = view.text;
  byId("tools").hidden = !view.legal.length;
  byId("hint").hidden = !view.has_hints;
  byId("filter").value = "";
  byId("ending").hidden = !view.result;
  if (view.result) showResult(view.result);
  showPicture(view.picture);
  showLog();
  showMoves();
}

const who = (seat) => (seat === view.seat ? "You" : `Seat ${seat} (${view.agents[seat]})`);

// What the others did since your last move is in bold.
function showLog() {
  const log = byId("log");
  const yours = view.log.findLastIndex(([seat]) => seat === view.seat);
  for (const [seat, name] of view.log.slice(log.children.length)) {
    log.append(element("li", `${who(seat)}: ${name}`));
  }
  [...log.children].forEach((line, number) => line.classList.toggle("fresh", number > yours));
  log.scrollTop = log.scrollHeight;
}

function statusLine() {
  if (view.result) return view.text.split("\n").at(-1);
  if (isWaiting()) return `${who(view.player)} is deciding…`;
  if (hinted !== null) return `Hint: ${new Map(view.legal).get(hinted)}`;
  return clicked.length ? "Click another piece, or pick a move." : "Your move: click the board, or pick one.";
}

function narrowed(shapes) {
  return view.legal.filter(([action]) => shapes.every((shape) => actionsOf(shape).includes(action)));
}

function showMoves() {
  const words = byId("filter").value.toLowerCase().split(" ");
  const moves = narrowed(clicked).filter(([, name]) => words.every((word) => name.toLowerCase().includes(word)));
  const buttons = moves.map(([action, name]) =>
    element("button", name, { className: action === hinted ? "chosen" : "", onclick: () => play(action) }),
  );
  byId("moves").replaceChildren(...buttons);
  byId("moves").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  byId("all").hidden = !clicked.length;
  byId("status").textContent = statusLine();
  markShapes();
}

function markShapes() {
  const shapes = [...byId("board").querySelectorAll("[data-actions]")];
  const fitting = new Map(shapes.map((shape) => [shape, narrowed([...clicked, shape]).length]));
  const areFew = [...fitting.values()].filter(Boolean).length <= FEW;
  const everything = narrowed(clicked).length;
  for (const shape of shapes) {
    const names = narrowed([shape]).map(([, name]) => name);
    const isImplied = clicked.length > 0 && fitting.get(shape) === everything;
    shape.classList.toggle("open", names.length > 0);
    shape.classList.toggle("rare", areFew && fitting.get(shape) > 0);
    shape.classList.toggle("chosen", isImplied || actionsOf(shape).includes(hinted));
    if (names.length === 1 && !shape.firstChild) {
      shape.appendChild(document.createElementNS(shape.namespaceURI, "title")).textContent = names[0];
    }
  }
}

// A click that leaves one move makes it. A shape that does not fit the others starts afresh.
function click(shape) {
  hinted = null;
  if (clicked.includes(shape)) {
    clicked = clicked.filter((other) => other !== shape);
  } else {
    clicked = narrowed([...clicked, shape]).length ? [...clicked, shape] : [shape];
    const moves = narrowed(clicked);
    if (moves.length === 1) play(moves[0][0]);
  }
  showMoves();
}

byId("board").onclick = ({ target }) => target.matches(".open") && !isBusy() && click(target);
byId("all").onclick = () => show(view);
byId("filter").oninput = showMoves;
byId("filter").onkeydown = ({ key }) => {
  if (key === "Enter" && byId("moves").children.length === 1) byId("moves").firstChild.click();
};
byId("hint").onclick = () =>
  attempt(async () => {
    const { action } = await ask("/hint", {});
    show(view);
    hinted = action;
    showMoves();
  });
byId("slowly").checked = localStorage.getItem("slowly") !== "false";
byId("slowly").onchange = ({ target }) => localStorage.setItem("slowly", target.checked);

document.fonts.add(new FontFace("Roboto", `url(${withToken("/fonts/regular.ttf")})`));
document.fonts.add(new FontFace("Roboto", `url(${withToken("/fonts/bold.ttf")})`, { weight: "bold" }));
attempt(async () => show(await ask("/view")));
