// Shortcuts, which work wherever the focus is unless something there needs the key.

export const keyboard = { isInUse: false }; // Rather than a finger, which wants no keyboard shown.

// `shortcuts` gives the functions that apply now, by the key's name in lower case.
export function listenToKeys(shortcuts) {
  document.addEventListener("pointerdown", () => (keyboard.isInUse = false), { capture: true });
  document.addEventListener("keydown", (event) => {
    keyboard.isInUse = true;
    const action = shortcuts()[event.key.toLowerCase()];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || isForTarget(event)) return;
    event.preventDefault();
    action();
  });
}

// The arrows still step through the game from an empty box for moves.
function isForTarget({ target, key }) {
  if (target.closest("dialog")) return true;
  if (key === "Escape") return false;
  if (target.id === "typed") return key.length === 1 || target.value !== "";
  return target.matches("textarea, input:not([type=checkbox])");
}
