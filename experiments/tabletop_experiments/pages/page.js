// Shared by all the pages. Text only ever enters a page as text.
"use strict";

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;

function element(tag, content = "", properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

// A label's first words name the move, and the rest says what it does.
const splitLabel = (label) => label.match(/^(.*?)((?::| \(|\. |\.$).*|)$/s).slice(1);

function showResult(rows) {
  const table = element("table");
  rows.forEach((cells, row) => {
    const tagOf = (column) => (row && column ? "td" : "th");
    table.insertRow().append(...cells.map((cell, column) => element(tagOf(column), cell)));
  });
  byId("result").replaceChildren(table);
}

function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}

// Opens a long text over the page.
function read(title, content) {
  const close = element("button", "Close", { onclick: () => dialog.close() });
  const body = element("div", content, { className: "reading", tabIndex: 0, autofocus: true });
  const dialog = element("dialog", [element("header", [element("h2", title), close]), body], {
    ariaLabel: title,
    onclose: () => dialog.remove(),
    onclick: ({ target, detail }) => target === dialog && detail === 1 && dialog.close(),
  });
  document.body.append(dialog);
  dialog.showModal();
}

const readRules = (rules) => read("Rules", rules.split("\n").map((part) => element("p", part)));

// Runs the action of a key, unless the key is being typed into a field or a dialog is open.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isTyped = event.key !== "Escape" && event.target.matches("select, [type=search]");
    const isForUs = !event.altKey && !event.ctrlKey && !event.metaKey && !event.defaultPrevented;
    if (!actions[event.key] || isTyped || !isForUs || document.querySelector("dialog")) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

window.addEventListener("error", ({ message }) => showError(`This page has a fault: ${message}`));
