// Steps through the frames that replays/page.py packed into the page.

const PAUSE = 1200;

function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function start() {
  for (const weight of ["normal", "bold"]) {
    document.fonts.add(new FontFace("Roboto", await unpack(weight).arrayBuffer(), { weight }));
  }
  const replay = await unpack("data").json();
  const last = replay.events[0].length - 1;
  let [seat, position, timer, moveCursor] = [replay.seat, 0, null, null];

  function showCaption() {
    const mistake = replay.review?.seats[seat].costliest.find(({ move }) => move - 1 === position);
    const told = replay.events[seat][position].join(" ") || "A move has begun.";
    byId("caption").replaceChildren(...(mistake ? explained(mistake) : [told]));
    byId("caption").scrollTop = 0;
    for (const piece of board.pieces) piece.classList.toggle("chosen", actionsOf(piece).includes(mistake?.better.action));
  }

  function go(wanted) {
    position = Math.max(0, Math.min(last, wanted));
    const runs = replay.frames[seat][position];
    showPicture(runs.flatMap((run) => replay.elements.slice(...run)).join(""), replay.marks[seat][position]);
    const lines = [...byId("log").children];
    const current = lines.findLast((line) => line.value <= position);
    for (const line of lines) line.className = line === current ? "fresh" : "";
    showCaption();
    byId("count").textContent = `${position} of ${last}`;
    byId("position").value = position;
    byId("result").hidden = position < last;
    byId("story").scrollTop = current.offsetTop - (position < last ? byId("story").clientHeight / 3 : 0);
    moveCursor?.(position);
    if (position === last) setRunning(false);
  }

  // A move of several decisions is one step.
  function step(way) {
    let next = position + way;
    while (replay.events[seat][next]?.length === 0) next += way;
    go(next);
  }

  function setRunning(runs) {
    clearInterval(timer);
    timer = runs ? setInterval(step, PAUSE, 1) : null;
    byId("run").textContent = runs ? "Pause" : "Play";
    if (runs && position === last) go(0);
  }

  function showSeat() {
    seat = Number(byId("seat").value);
    const line = (events, value) => (events.length ? [element("li", events.join(" "), { value, onclick: () => go(value) })] : []);
    byId("log").replaceChildren(...replay.events[seat].flatMap(line));
    if (replay.review) {
      moveCursor = showCurve(replay.review, seat, go);
      showMistakes(replay.review, seat, go);
    }
    go(position);
  }

  byId("seat").append(...replay.agents.map((name, value) => element("option", `seat ${value} (${name})`, { value })));
  Object.assign(byId("seat"), { value: seat, onchange: showSeat });
  Object.assign(byId("position"), { max: last, oninput: ({ target }) => go(Number(target.value)) });
  Object.assign(byId("rules"), { hidden: !replay.rules, onclick: () => readRules(replay.rules) });
  byId("curve").hidden = byId("review").hidden = !replay.review;
  onKeys({
    Home: (byId("first").onclick = () => go(0)),
    ArrowLeft: (byId("previous").onclick = () => step(-1)),
    ArrowRight: (byId("next").onclick = () => step(1)),
    End: (byId("last").onclick = () => go(last)),
  });
  byId("run").onclick = () => setRunning(!timer);
  showResult(replay.result);
  showSeat();
}

start().catch((error) => showError(`This replay cannot be shown: ${error.message}`));
