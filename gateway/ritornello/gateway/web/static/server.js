// Calls to the gateway. Asks for an API key when the gateway wants one.

const dialog = document.getElementById("key-dialog");

function askForKey() {
  document.getElementById("key-error").textContent = sessionStorage.apiKey ? "That key was not accepted." : "";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.apiKey = document.getElementById("key").value.trim();
      resolve(Boolean(dialog.returnValue));
    };
  });
}

// Gives the response, or throws a problem document: `detail`, and perhaps `code` and `place`.
export async function post(path, body) {
  const headers = body instanceof FormData ? {} : { "Content-Type": "application/json" };
  if (sessionStorage.apiKey) headers.Authorization = `Bearer ${sessionStorage.apiKey}`;
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
    throw { detail: "The server cannot be reached, or a file has changed since it was chosen." };
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey())) return post(path, body);
  throw await response.json().catch(() => ({ detail: `The server answered with status ${response.status}.` }));
}
