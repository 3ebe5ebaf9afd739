// A conversation's key is in its link's fragment, which only a script can hand to the form.

const unlock = document.getElementById("unlock");
if (unlock instanceof HTMLFormElement && location.hash) {
  unlock.key.value = location.hash.slice(1);
  unlock.body.value = history.state ?? "";
  unlock.submit();
}

// So that a bookmark, a reload or Back opens the conversation with what was typed, and sends nothing.
const opened = document.getElementById("private");
if (opened) {
  const remember = () =>
    history.replaceState(opened.querySelector("textarea")?.value, "", opened.dataset.link);
  remember();
  opened.addEventListener("change", remember);
  addEventListener("beforeunload", remember);
}
