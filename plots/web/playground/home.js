// The first page: the student's own scripts, and the lessons.

import { button, byId, element, styled } from "../page/dom.js";
import { addressOf, catalog } from "./catalog.js";
import { list, load, remove, Saver } from "./store.js";

const search = /** @type {HTMLInputElement} */ (byId("lesson-search"));

/** @param {string} kind @param {string} value */
export const hashOf = (kind, value) => `#${kind}=${encodeURIComponent(value)}`;

/** @param {string} name of a script */
export const titleOf = name => name.replace(/\.lua$/, "").replaceAll("_", " ").replace(/^./u, first => first.toUpperCase());

/** @param {number} time */
export const timeText = time => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {import("./catalog.js").Lesson} lesson */
function cardOf({ name, summary, picture, files }) {
  const image = picture ? Object.assign(element("img"), { loading: "lazy", alt: "", src: addressOf(picture) })
    : element("pre", (files[0].text ?? "").replace(/^\s*--.*\n/gm, "").trim().slice(0, 500));
  return Object.assign(styled("a", "card", image, element("strong", titleOf(name)), element("span", summary)), { href: hashOf("lesson", name) });
}

function showLessons() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = catalog.lessons.filter(({ name, topic, summary }) => words.every(word => `${titleOf(name)} ${name} ${topic} ${summary}`.toLowerCase().includes(word)));
  byId("lessons").replaceChildren(...[...new Set(found.map(lesson => lesson.topic))].flatMap(topic => [
    ...topic ? [element("h3", topic === "pde" ? "Partial differential equations" : titleOf(topic))] : [],
    styled("div", "cards", ...found.filter(lesson => lesson.topic === topic).map(cardOf)),
  ]));
  if (found.length === 0) byId("lessons").append(styled("p", "quiet", "No lesson has all of those words."));
}

/** The row stays, with Undo in it, so that a second click cannot land on the next script. @param {string} id @param {HTMLElement} row */
async function deleteWork(id, row) {
  const work = await load(id);
  if (!work) return;
  await remove(id).catch(() => {}); // It is then listed again.
  const undo = button("Undo", () => new Saver(work).save().finally(showWork), "minor");
  row.replaceChildren(styled("p", "quiet", `${work.files[0].name} is deleted.`), undo);
}

async function showWork() {
  const all = await list();
  byId("saved-work").hidden = all.length === 0;
  byId("work-list").replaceChildren(...all.map(({ id, files, modified }) => {
    const row = element("li",
      Object.assign(element("a", element("strong", files[0].name), styled("span", "quiet", timeText(modified))), { href: hashOf("work", id) }));
    row.append(Object.assign(button("Delete", () => deleteWork(id, row), "minor"), { ariaLabel: `Delete ${files[0].name}` }));
    return row;
  }));
}

export function showHome() {
  if (!byId("lessons").hasChildNodes()) showLessons();
  return showWork();
}

search.hidden = catalog.lessons.length < 10;
search.oninput = showLessons;
addEventListener("focus", () => document.body.classList.contains("home") && showWork()); // Another tab may have saved some.
