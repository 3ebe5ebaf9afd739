import { $, data, element } from "../frame.js";
import { _ } from "../labels.js";
import { readTape, writeTape } from "../tape.js";

const contact = $("#mail").href;

function row({ slug, title, frequency, time }) {
  return element(
    "li",
    {},
    element("span", { className: "mono" }, frequency.toFixed(1)),
    element("a", { href: `/s/${encodeURIComponent(slug)}` }, title),
    element("span", { className: "label" }, new Date(time).toLocaleTimeString()),
  );
}

function letter(tape) {
  const subject = _("My tape from %(site)s", { site: data.name });
  const lines = tape.map(({ frequency, title }) => `${frequency.toFixed(1)} MHz  ${title}`);
  const body = encodeURIComponent(lines.join("\r\n"));
  return `${contact}?subject=${encodeURIComponent(subject)}&body=${body}`;
}

function showTape() {
  const tape = readTape();
  $("#tape").replaceChildren(...tape.map(row));
  $("#mail").href = letter(tape);
  $("#tape").hidden = $("#tape-actions").hidden = !tape.length;
  $("#blank").hidden = tape.length > 0;
}

$("#clear").onclick = () => {
  writeTape([]);
  showTape();
  $("#blank").focus();
};
// Back and Forward can bring the page back without running it again.
addEventListener("pageshow", showTape);
showTape();
