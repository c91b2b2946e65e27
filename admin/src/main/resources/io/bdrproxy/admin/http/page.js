"use strict";

const INTERVAL_MILLIS = 2000;
const TIMEOUT_MILLIS = 8000;

/** Replaces the panels that have changed, except one in which the reader has selected text to copy. */
function show(fresh) {
  document.title = fresh.title;
  const selection = getSelection();
  for (const panel of fresh.querySelectorAll("[id]")) {
    const shown = document.getElementById(panel.id);
    const selected = !selection.isCollapsed && shown.contains(selection.anchorNode);
    if (!selected && !shown.isEqualNode(panel)) {
      shown.replaceWith(panel);
    }
  }
}

async function refresh() {
  if (!document.hidden) {
    try {
      const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
      if (!reply.ok) {
        throw new Error(reply.statusText);
      }
      show(new DOMParser().parseFromString(await reply.text(), "text/html"));
      document.body.classList.remove("stale");
    } catch {
      document.body.classList.add("stale");
    }
  }
  setTimeout(refresh, INTERVAL_MILLIS);
}

setTimeout(refresh, INTERVAL_MILLIS);
