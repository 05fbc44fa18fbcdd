// Keeps this tab's files and guide in the browser, so that a reload or Back loses nothing. Other tabs have their own.

const KEPT_FOR = 7 * 24 * 60 * 60 * 1000;
const tab = (sessionStorage.tab ??= String(Date.now() + Math.random()));

const opened = new Promise((resolve, reject) => {
  const request = indexedDB.open("ritornello");
  request.onupgradeneeded = () => request.result.createObjectStore("work").createIndex("at", "at");
  request.onsuccess = () => resolve(request.result);
  request.onerror = reject;
});

// A browser that has no room, or allows no storage, only makes the page forgetful.
function inStore(ask) {
  const asked = (database) =>
    new Promise((resolve, reject) => {
      const transaction = database.transaction("work", "readwrite");
      const request = ask(transaction.objectStore("work"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    });
  return opened.then(asked).catch(() => undefined);
}

export const keep = (name, value) => inStore((store) => store.put({ value, at: Date.now() }, [tab, name]));
export const kept = async (name) => (await inStore((store) => store.get([tab, name])))?.value;

inStore((store) => {
  const stale = store.index("at").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_FOR));
  stale.onsuccess = () => stale.result.filter(([owner]) => owner !== tab).forEach((key) => store.delete(key));
  return stale;
});
