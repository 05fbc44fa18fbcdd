// Leaves out the authors that the reader has unticked.

import { articleOf, on } from "./work.js";

on("change", ".authors input", (box) => {
  const article = articleOf(box);
  for (const element of article.querySelectorAll(`[data-source="${box.value}"]`)) element.hidden = !box.checked;
  for (const row of article.querySelectorAll(".row:has(dd)")) row.hidden = !row.querySelector("dd:not([hidden])");
});
