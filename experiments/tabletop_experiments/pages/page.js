// Shared by the playing page and by replays. Text only ever enters the page as text.
"use strict";

const byId = (id) => document.getElementById(id);

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function showPicture(svg) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  byId("board").replaceChildren(picture);
}

function showResult(rows) {
  const table = element("table", "");
  rows.forEach((cells, row) => {
    const tagOf = (column) => (row && column ? "td" : "th");
    table.insertRow().append(...cells.map((cell, column) => element(tagOf(column), cell)));
  });
  byId("result").replaceChildren(table);
}

function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}
