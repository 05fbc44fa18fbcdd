// The reader's choices: which authors to read, and taking the chart away.

import { articleOf, on, say } from "./work.js";

on("change", ".authors input", (box) => {
  const article = articleOf(box);
  for (const element of article.querySelectorAll(`[data-source="${box.value}"]`)) element.hidden = !box.checked;
  for (const row of article.querySelectorAll(".row:has(dd)")) row.hidden = !row.querySelector("dd:not([hidden])");
});

on("click", '[data-action="print"]', () => print());

on("click", '[data-action="copy"]', async (button) => {
  const chart = articleOf(button).querySelector(".chart pre");
  getSelection().selectAllChildren(chart);
  const copied = await navigator.clipboard?.writeText(chart.textContent).then(() => true, () => false);
  say(articleOf(button), copied ? "The chart is copied." : "The chart is selected. Copy it as you would any text.");
});
