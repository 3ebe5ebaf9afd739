// Reloads the page after an edit, or shows why the edit could not be built.

const RETRY_MS = 500;
const edition = new URL(import.meta.url).searchParams.get("edition");

const notice = document.createElement("pre");
notice.id = "datspace-error";
notice.dir = "ltr";
notice.setAttribute("role", "alert");
notice.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 60vh;
  overflow: auto; margin: 0; padding: 1rem; border: 0; border-top: 4px solid #ff6b6b;
  background: #1a1a1a; color: #fff; font: 14px/1.5 monospace; white-space: pre-wrap`;

function listen() {
  const socket = new WebSocket(`ws://${location.host}/__dev/news`);
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    notice.textContent = news.error;
    if (news.error) document.body.append(notice);
    else notice.remove();
    // The browser keeps the scroll position over a reload.
    if (!news.error && news.edition && news.edition !== edition) location.reload();
  };
  socket.onclose = () => setTimeout(listen, RETRY_MS);
}

listen();
