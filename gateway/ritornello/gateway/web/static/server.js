// Calls to the gateway. Asks for an API key when the gateway wants one, and lets a long call be watched and cancelled.

const byId = (id) => document.getElementById(id);
const INSTEAD = {
  401: "This server needs an API key. Ask whoever runs it for one, and try again.",
  413: "That is more than this server takes at once. Leave out the largest file.",
  429: "The server is busy. Try again in a minute.",
};

function askForKey() {
  const dialog = byId("key-dialog");
  byId("key-error").textContent = sessionStorage.apiKey ? "That key was not accepted." : "";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.apiKey = byId("key").value.trim();
      resolve(Boolean(dialog.returnValue));
    };
  });
}

// Gives the response, or throws a problem document: `detail`, and perhaps `code` and `place`.
export async function post(path, body, { signal, id, quietly } = {}) {
  const headers = body instanceof FormData ? {} : { "Content-Type": "application/json" };
  if (sessionStorage.apiKey) headers.Authorization = `Bearer ${sessionStorage.apiKey}`;
  if (id) headers["X-Request-Id"] = id;
  const response = await fetch(path, { method: "POST", headers, body: body instanceof FormData ? body : JSON.stringify(body), signal }).catch(() => {
    throw { detail: signal?.aborted ? "Cancelled." : "The server cannot be reached. Your work is still here; try again in a moment." };
  });
  if (response.ok) return response;
  if (response.status === 401 && !quietly && (await askForKey())) return post(path, body, { signal, id });
  const problem = await response.json().catch(() => ({ detail: "The server is not answering properly. Try again in a minute." }));
  throw { ...problem, detail: (!problem.place?.file && !/sentences/.test(problem.detail) && INSTEAD[response.status]) || problem.detail };
}

// For a call that may take long. Gives its JSON.
export async function watched(path, body) {
  const [controller, id] = [new AbortController(), crypto.getRandomValues(new Uint32Array(4)).join("-")];
  const poll = setInterval(async () => {
    const { work, done, total } = await post("v1/progress", { request_id: id }, { quietly: true }).then((answer) => answer.json(), () => ({}));
    if (work) byId("progress").textContent = total > 1 ? `${work}: ${Math.round((100 * done) / total)}%` : `${work}…`;
  }, 1500);
  byId("cancel").onclick = () => controller.abort();
  byId("busy").hidden = false;
  byId("progress").textContent = "Working…";
  try {
    return await (await post(path, body, { signal: controller.signal, id })).json();
  } finally {
    clearInterval(poll);
    byId("busy").hidden = true;
  }
}

export function formOfFields(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value !== undefined) form.append(name, value);
  return form;
}
