// Talking to tabletop play. Every request carries the token of the page's own address.
"use strict";

const withToken = (route) => route + location.search;
const isBusy = () => document.body.dataset.state === "busy";
const openGame = ({ number }) => location.assign(withToken(`/games/${number}/`));

async function ask(route, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(withToken(route), post).catch(() => {
    throw new Error("the game does not answer. Is tabletop play still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Runs one task at a time, and gives whether it worked. Clicks in the meantime are ignored.
async function attempt(task, recover = async () => {}) {
  if (isBusy()) return false;
  document.body.dataset.state = "busy";
  showError("");
  try {
    await task();
    return true;
  } catch (error) {
    await recover().catch(() => {});
    showError(`Sorry: ${error.message}`);
    return false;
  } finally {
    document.body.dataset.state = "ready";
  }
}

// The second half of a double click does nothing, and nor does a key that is held down.
function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}
document.addEventListener("click", (e) => e.detail > 1 && e.target.closest("button, a") && ignore(e), true);
document.addEventListener("keydown", (e) => e.repeat && ["Enter", "Escape", "u"].includes(e.key) && ignore(e), true);

document.fonts.add(new FontFace("Roboto", `url(${withToken("/fonts/regular.ttf")})`));
document.fonts.add(new FontFace("Roboto", `url(${withToken("/fonts/bold.ttf")})`, { weight: "bold" }));
