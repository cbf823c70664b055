// Steps through the frames that replays/page.py packed into the page.

const PAUSE = 700;

function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function start() {
  for (const weight of ["normal", "bold"]) {
    document.fonts.add(new FontFace("Roboto", await unpack(weight).arrayBuffer(), { weight }));
  }
  const replay = await unpack("data").json();
  const last = replay.captions[0].length - 1;
  const [seat, log] = [byId("seat"), byId("log")];
  let position = 0;
  let timer = null;

  function go(wanted) {
    log.children[position].className = "";
    position = Math.max(0, Math.min(last, wanted));
    const runs = replay.frames[seat.value][position];
    showPicture(runs.flatMap((run) => replay.elements.slice(...run)).join(""));
    const line = Object.assign(log.children[position], { className: "fresh" });
    byId("status").textContent = `${position} of ${last}. ${line.textContent}`;
    byId("position").value = position;
    byId("result").hidden = position < last;
    log.scrollTop = line.offsetTop - log.clientHeight / 2;
    if (position === last) setRunning(false);
  }

  function setRunning(runs) {
    clearInterval(timer);
    timer = runs ? setInterval(() => go(position + 1), PAUSE) : null;
    byId("run").textContent = runs ? "Pause" : "Play";
    if (runs && position === last) go(0);
  }

  function showSeat() {
    const line = (caption, number) => element("li", caption, { onclick: () => go(number) });
    log.replaceChildren(...replay.captions[seat.value].map(line));
    go(position);
  }

  seat.append(...replay.agents.map((name, value) => element("option", `seat ${value} (${name})`, { value })));
  Object.assign(seat, { value: replay.seat, onchange: showSeat });
  Object.assign(byId("position"), { max: last, oninput: ({ target }) => go(Number(target.value)) });
  byId("first").onclick = () => go(0);
  byId("previous").onclick = () => go(position - 1);
  byId("run").onclick = () => setRunning(!timer);
  byId("next").onclick = () => go(position + 1);
  byId("last").onclick = () => go(last);
  document.onkeydown = (event) => {
    const button = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" }[event.key];
    if (!button || event.altKey || event.metaKey) return;
    event.preventDefault();
    byId(button).click();
  };
  showResult(replay.result);
  showSeat();
}

start().catch((error) => showError(`This replay cannot be shown: ${error.message}`));
