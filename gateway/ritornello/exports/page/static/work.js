// The guide on show: its data, and the elements that stand for a stretch of the music.

const parsed = new WeakMap();

export function work() {
  const holder = document.getElementById("work");
  if (!parsed.has(holder)) parsed.set(holder, JSON.parse(holder.textContent));
  return parsed.get(holder);
}

export const articleOf = (element) => element.closest(".movement");
export const numberOf = (article) => Number(article.dataset.movement);
export const movementOf = (article) => work().movements[numberOf(article)];
export const spanOf = (element) => [Number(element.dataset.start), Number(element.dataset.end)];
export const lastAt = (spans, position) => spans.findLast(({ start }) => start <= position);

export function formOf(article) {
  const movement = movementOf(article);
  return movement.segmentation?.sections.length ? movement.segmentation.sections : movement.told_form;
}

// The elements that sound between two positions, or at one.
export function during(article, selector, start, end = start) {
  return [...article.querySelectorAll(`:is(${selector})[data-start]`)].filter((element) => {
    const [from, to] = spanOf(element);
    return to > start && (from < end || from === start);
  });
}

export function percent(article, position) {
  const { from, to } = article.querySelector(".timeline").dataset;
  return (100 * (position - from)) / (to - from);
}

// Give a class to these elements and to no others.
export function mark(name, elements) {
  for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

export function say(article, text) {
  const status = article.querySelector(".said, .why");
  if (status) status.textContent = text;
}

export const motion = () => (matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth");

// Scroll the strip or the column that holds an element, and not the page.
export function reveal(element) {
  const box = element?.closest(".strip, .lines");
  if (!box) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  const across = inner.left < outer.left || inner.right > outer.right - outer.width / 3;
  const down = inner.top < outer.top || inner.bottom > outer.bottom;
  box.scrollBy({
    left: across ? inner.left - outer.left - outer.width / 5 : 0,
    top: down ? inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 3 : 0,
    behavior: motion(),
  });
}

// Scroll the page until a row stands just under the deck, with room for its heading.
export function bring(row) {
  if (!row?.offsetParent) return;
  const deck = articleOf(row).querySelector(".deck");
  const { position, top } = getComputedStyle(deck);
  const covered = parseFloat(top) + (position === "sticky" ? deck.offsetHeight : 0);
  scrollBy({ top: row.getBoundingClientRect().top - covered - 72, behavior: motion() });
}

export function on(type, selector, handle) {
  document.addEventListener(
    type,
    (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    },
    true,
  );
}
