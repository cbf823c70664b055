// The start page: a new game, or one to continue.
"use strict";

// What the chosen game offers.
let form = null;

const choices = (pairs) => pairs.map(([value, text]) => element("option", String(text), { value }));
const numbers = (values) => choices(values.map((value) => [value, value]));
const chosenGame = () => byId("games").querySelector(":checked").value;

function contentOf(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve({ name: file.name, content: reader.result.split("base64,")[1] ?? "" }),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(file);
  });
}

function optionField({ key, kind, about, valid, ...option }) {
  const input =
    kind === "select"
      ? element("select", numbers(option.choices))
      : element("input", [], { type: kind, ...{ checkbox: { checked: option.default }, text: { value: option.default } }[kind] });
  const meaning = kind === "text" ? `${about} (${valid})` : about;
  const name = key.replaceAll("_", " ");
  return element("label", [element("b", name), Object.assign(input, { name: key }), element("small", meaning)]);
}

async function showGame() {
  const name = chosenGame();
  const offered = await ask(`games/${name}`);
  if (name !== chosenGame()) return;
  form = { ...offered, name };
  byId("players").replaceChildren(...numbers(form.players));
  byId("players").value = form.num_players;
  byId("options").replaceChildren(...form.options.map(optionField));
  byId("opponents").replaceChildren();
  showSeats();
}

function showSeats() {
  const seats = [...Array(Number(byId("players").value)).keys()];
  const own = Math.min(Number(byId("seat").value), seats.length - 1);
  const before = [...byId("opponents").querySelectorAll("select")].map((select) => select.value);
  const agents = form.agents.map(([name, about]) => [name, about ? `${name} (${about})` : name]);
  byId("seat").replaceChildren(...numbers(seats));
  byId("seat").value = own;
  const opponent = (seat, number) => {
    const select = element("select", choices(agents));
    select.value = before[number] ?? before.at(-1) ?? agents[0][0];
    return element("label", [`Seat ${seat} `, select]);
  };
  byId("opponents").replaceChildren(...seats.filter((seat) => seat !== own).map(opponent));
}

// An empty field keeps its default.
async function chosenOptions() {
  const options = {};
  for (const { name, type, checked, value, files } of byId("options").querySelectorAll("[name]")) {
    if (type === "checkbox") options[name] = checked;
    else if (value.trim()) options[name] = type === "file" ? await contentOf(files[0]) : value;
  }
  return options;
}

function open(route, body) {
  const task = async () => {
    byId("note").textContent = "Setting up. The first game of its kind is compiled, which can take a few minutes.";
    openGame(await ask(route, await body()));
  };
  return attempt(task).then(() => (byId("note").textContent = ""));
}

function unfinishedButton({ title, agents, moves, number, file, time }) {
  const others = [...new Set(agents.filter((name) => name !== "human"))].join(" and ");
  const when = time ? new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "open now";
  const details = element("small", `${others ? `${agents.length} players, against ${others}` : "solo"}, after ${moves} moves, ${when}`);
  const onclick = () => (file ? open("continue", () => ({ file })) : openGame({ number }));
  return element("button", [element("b", title), details], { onclick });
}

byId("games").onchange = () => showGame().catch((error) => showError(`Sorry: ${error.message}`));
byId("players").onchange = byId("seat").onchange = showSeats;
byId("new").onsubmit = (event) => {
  event.preventDefault();
  open("new", async () => {
    if (form?.name !== chosenGame()) await showGame();
    const against = [...byId("opponents").querySelectorAll("select")].map((select) => select.value);
    return { game: form.name, options: await chosenOptions(), against, seat: Number(byId("seat").value) };
  });
};
byId("upload").onchange = async ({ target }) => {
  if (target.files.length) await open("continue", async () => ({ upload: await contentOf(target.files[0]) }));
  target.value = "";
};

attempt(async () => {
  const { games, unfinished, folder } = await ask("games");
  const radio = ([value, title], number) => element("label", [element("input", [], { type: "radio", name: "game", value, checked: !number }), title]);
  byId("games").append(...games.map(radio));
  byId("games").querySelector("input").focus();
  byId("unfinished").append(...(unfinished.length ? unfinished.map(unfinishedButton) : ["No game is unfinished."]));
  byId("folder").textContent = `Each move is saved in ${folder}`;
  await showGame();
});
