// The picture. Its pieces show their full text on hover, focus or tap, and take clicks and keys.
"use strict";

const board = {
  // In the order of the picture's own list.
  pieces: [],
  // Those that the keyboard visits, in reading order.
  stops: [],
  // What a click on a piece would do: nothing, or { words, isMove, run }.
  meaning: () => null,
};
// Pieces whose middles are this near, in pixels of the picture, count as one row.
const ROW = 36;
const TIP_GAP = 14;

let tipped = null;
let isTouch = false;
// The piece that a finger has read, and may now play.
let tapped = null;

const actionsOf = (piece) => (piece.dataset.actions ?? "").split(" ").filter(Boolean).map(Number);
const isPile = (piece) => piece.dataset.about?.includes("\n\n");

function middleOf(piece) {
  const { x, y, width, height } = piece.getBBox();
  return [x + width / 2, y + height / 2];
}

function showPicture(svg, marks) {
  const hadFocus = byId("board").contains(document.activeElement);
  const [x, y] = board.stops.length ? middleOf(board.stops.find((stop) => stop.tabIndex === 0)) : [0, 0];
  byId("board").replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  showTip(null);
  board.pieces = [...byId("board").querySelectorAll("[data-actions], [data-about]")];
  for (const number of marks) board.pieces[number].classList.add("changed");
  const places = board.pieces.filter((piece) => piece.tagName !== "text").map((piece) => [piece, ...middleOf(piece)]);
  places.sort(([, ax, ay], [, bx, by]) => Math.round(ay / ROW) - Math.round(by / ROW) || ax - bx);
  board.stops = places.map(([piece]) => piece);
  for (const stop of board.stops) Object.assign(stop, { tabIndex: -1, role: "button", ariaLabel: stop.dataset.about });
  const stop = nearest((across, down) => Math.hypot(across - x, down - y));
  if (stop) stop.tabIndex = 0;
  if (hadFocus) stop?.focus({ preventScroll: true });
}

function nearest(distance) {
  const ranked = board.stops.map((stop) => [distance(...middleOf(stop)), stop]).filter(([far]) => far < Infinity);
  return ranked.sort(([a], [b]) => a - b)[0]?.[1];
}

function cardsOf(piece) {
  return (piece.dataset.about?.split("\n\n") ?? []).map((card) => {
    const [title, ...lines] = card.split("\n");
    return element("section", [element("h3", title), ...lines.map((line) => element("p", line))]);
  });
}

// A piece that takes no clicks lets them through to the one under it.
function piecesAt({ clientX, clientY }) {
  const under = document.elementsFromPoint(clientX, clientY).filter((found) => board.pieces.includes(found));
  return [under[0], under.find((piece) => "actions" in piece.dataset) ?? under[0]];
}

function meaningOf(piece) {
  if (!isPile(piece)) return board.meaning(piece);
  const run = () => read("Cards", element("div", cardsOf(piece), { className: "pile" }));
  return { words: `Read all ${cardsOf(piece).length} cards.`, run };
}

function showTip(piece, clicked = piece, pointer = null) {
  const tip = byId("tip");
  const meaning = piece && meaningOf(clicked);
  const cards = piece ? cardsOf(piece) : [];
  const parts = cards.length > 1 ? [element("p", cards.map((card) => card.firstChild.textContent.split(" (")[0]).join(", "))] : cards;
  const verb = isTouch ? "Tap again" : pointer ? "Click" : "Enter";
  if (meaning) parts.push(element("p", `${verb}: ${meaning.words}`, { className: "meaning" }));
  tipped = piece;
  tip.replaceChildren(...parts);
  tip.hidden = !parts.length;
  const isTwin = (other) => other === piece || (other.dataset.about === piece?.dataset.about && piece?.tagName === "text");
  for (const other of board.pieces) other.classList.toggle("pointed", Boolean(piece) && isTwin(other));
  if (parts.length) placeTip(tip, piece.getBoundingClientRect(), pointer);
}

// Below the piece or above it, but near the pointer if the piece is large. It never hides a target.
function placeTip(tip, box, pointer) {
  const area = byId("board").getBoundingClientRect();
  const right = Math.min(innerWidth, area.right);
  if (board.pieces.some((piece) => piece.matches(".target"))) {
    return Object.assign(tip.style, { left: `${right - tip.offsetWidth - 4}px`, top: `${innerHeight - tip.offsetHeight - 4}px` });
  }
  const [x, y] = pointer ? [pointer.clientX, pointer.clientY] : [box.left + box.width / 2, box.top + box.height / 2];
  const [top, bottom] = box.height > 130 ? [y, y + TIP_GAP] : [box.top, box.bottom];
  const fitsBelow = bottom + TIP_GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(x - 30, right - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, fitsBelow ? bottom + TIP_GAP : top - TIP_GAP - tip.offsetHeight)}px`;
}

function stepFrom(stop, key) {
  const [index, [x, y]] = [board.stops.indexOf(stop), middleOf(stop)];
  const toward = (way) => (across, down) => (way * (down - y) > 4 ? way * (down - y) + 2 * Math.abs(across - x) : Infinity);
  const steps = {
    ArrowLeft: () => board.stops.at(index - 1),
    ArrowRight: () => board.stops[(index + 1) % board.stops.length],
    ArrowUp: () => nearest(toward(-1)) ?? stop,
    ArrowDown: () => nearest(toward(1)) ?? stop,
  };
  return steps[key]?.();
}

for (const [type, listener] of Object.entries({
  pointerdown: (event) => (isTouch = event.pointerType === "touch"),
  // A click leaves the focus, and so the keys, where they were.
  mousedown: (event) => event.preventDefault(),
  pointermove(event) {
    isTouch = event.pointerType === "touch";
    if (!isTouch) showTip(...piecesAt(event), event);
  },
  pointerleave: () => isTouch || showTip(null),
  // A double click counts once. A finger cannot hover, so its first tap only shows what a second one would play.
  click(event) {
    const [piece, clicked] = piecesAt(event);
    const meaning = piece ? meaningOf(clicked) : null;
    const isAllowed = isTouch ? !meaning?.isMove || tapped === piece : event.detail < 2;
    tapped = piece;
    if (isAllowed) meaning?.run();
    showTip(meaning && !isTouch ? null : piece, clicked, event);
  },
  focusin({ target }) {
    isTouch = false;
    for (const stop of board.stops) stop.tabIndex = stop === target ? 0 : -1;
    showTip(target);
  },
  focusout: () => showTip(null),
  keydown(event) {
    const next = stepFrom(event.target, event.key);
    if (!next && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (next) next.focus();
    else if (!event.repeat) meaningOf(event.target)?.run();
  },
})) {
  byId("board").addEventListener(type, listener);
}
document.addEventListener("pointerdown", ({ target }) => byId("board").contains(target) || showTip(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && showTip(null));
byId("zoom").onclick = ({ target }) => (target.ariaPressed = byId("board").classList.toggle("zoomed"));
