// The part of the address after "#", which says what is shown, so that a reload shows it again.

export const addressParts = () => location.hash.slice(1).split("/");

// Without a new entry in the history, and without telling `hashchange`.
export function setAddress(...parts) {
  try {
    history.replaceState(null, "", `#${parts.join("/")}`);
  } catch {
    // Browsers limit how often the address may change. A later step will put it right.
  }
}
