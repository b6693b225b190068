// Messages about the page itself, which must show even if the program does not run.

const MOST_SHOWN = 4;
const list = /** @type {HTMLElement} */ (document.getElementById("alerts"));

/** Shows a text, which may be a stranger's and is never markup. @param {string} text */
export function showAlert(text) {
  if ([...list.querySelectorAll("p")].some((shown) => shown.textContent === text)) return;
  const [card, message, button] = ["div", "p", "button"].map((tag) => document.createElement(tag));
  message.textContent = text;
  message.classList.toggle("marked", text.includes(" | "));
  button.textContent = "Close";
  button.onclick = () => {
    card.remove();
    canvas.focus();
  };
  card.append(message, button);
  list.replaceChildren(...[...list.children, card].slice(-MOST_SHOWN));
}

export function closeAlerts() {
  list.replaceChildren();
}
