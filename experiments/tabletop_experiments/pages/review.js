// A replay's review: the curve of the chances of winning, and each seat's costliest moves.

const CURVE = { width: 320, height: 96, left: 32, top: 6 };

function drawn(tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return Object.assign(shape, { textContent: text });
}

// Gives the function that moves its cursor to a position.
function showCurve({ curve, seats, colours }, seat, go) {
  const { width, height, left, top } = CURVE;
  const span = (width - left - 4) / Math.max(1, curve.length - 1);
  const [x, y] = [(position) => left + position * span, (chance) => top + (1 - chance) * (height - 2 * top)];
  const svg = drawn("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each seat's chance of winning" });
  for (const level of [0, 0.5, 1]) {
    svg.append(drawn("path", { d: `M${left},${y(level)}H${width}`, class: "level" }));
    svg.append(drawn("text", { x: left - 3, y: y(level) + 3 }, percent(level)));
  }
  for (const other of [...curve[0].keys()].sort((a, b) => (a === seat) - (b === seat))) {
    const points = curve.map((chances, position) => [x(position), y(chances[other])]).join(" ");
    svg.append(drawn("polyline", { points, stroke: colours[other], "stroke-width": other === seat ? 2.5 : 1 }));
  }
  for (const { move } of seats[seat].costliest) {
    svg.append(drawn("circle", { cx: x(move - 1), cy: y(curve[move - 1][seat]), r: 4 }));
  }
  const [cursor, legend] = [svg.appendChild(drawn("path", { class: "cursor" })), element("p")];
  svg.onclick = ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    go(Math.round((((clientX - box.left) * width) / box.width - left) / span));
  };
  byId("curve").replaceChildren(svg, legend);
  return (position) => {
    cursor.setAttribute("d", `M${x(position)},0V${height}`);
    const entry = (chance, other) => {
      const made = element("span", `seat ${other}: ${percent(chance)}`);
      made.style.borderColor = colours[other];
      return made;
    };
    legend.replaceChildren("Chance of winning ", ...curve[position].map(entry));
  };
}

function showMistakes({ seats, agent, is_exact }, seat, go) {
  const { start, mistakes, gifts, luck, costliest } = seats[seat];
  const points = (share) => `${share < -0.005 ? "−" : "+"}${Math.abs(Math.round(100 * share))}`;
  const button = ({ move, cost, played, better }) => {
    const words = `${splitLabel(played.label)[0]}. Better: ${splitLabel(better.label)[0]}.`;
    return element("button", [element("mark", `Move ${move}: −${percent(cost)}`), words], { onclick: () => go(move - 1) });
  };
  const account =
    `Seat ${seat} started at ${percent(start)}. In points of that chance, its mistakes made ${points(-mistakes)},` +
    ` the others' ${points(gifts)} and luck ${points(luck)}.` +
    (is_exact ? " These figures are exact." : ` These are estimates, for play by ${agent}.`);
  const moves = costliest.length ? costliest.map(button) : [element("p", "No move was clearly worse than the best one.")];
  byId("mistakes").replaceChildren(...moves, element("small", account));
}

// The caption of the position in which it was made.
function explained({ question, played, better }) {
  const choice = (verb, { label, line, text, win_chance }) =>
    element("p", [element("b", `${verb} (${percent(win_chance)}): `), line.length ? text : label]);
  return [element("p", question), choice("Played", played), choice("Better", better)];
}
