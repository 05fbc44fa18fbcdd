// Sends a call from its form, and shows the answer. A field that is left empty is not sent.

const SHOWN = 20000;

function filled(form) {
  const body = new FormData();
  for (const [name, value] of new FormData(form)) {
    if (name !== "format" && (value.name ?? value)) body.append(name, value);
  }
  return body;
}

async function show(response, output) {
  const file = await response.blob();
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "", text: "Save" });
  const body = document.createElement("pre");
  const text = file.type === "image/png" ? "" : await file.text();
  body.textContent = (file.type.includes("json") ? JSON.stringify(JSON.parse(text), null, 2) : text).slice(0, SHOWN);
  body.tabIndex = 0;
  output.replaceChildren(`Status ${response.status}. `, link, body);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const output = form.querySelector("output");
  const key = document.querySelector("#key")?.value;
  output.textContent = "Waiting…";
  try {
    const response = await fetch(`${form.getAttribute("action")}?format=${form.elements.format.value}`, {
      method: "POST",
      headers: key ? { authorization: `Bearer ${key}` } : {},
      body: event.submitter.value === "json" ? form.querySelector("textarea").value : filled(form),
    });
    await show(response, output);
  } catch {
    output.textContent = "The server did not answer.";
  }
});
