// Numbers, names and verdicts as the pages write them.

export const SIDES = ["white", "black"];
export const SLIP_SYMBOLS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const otherSide = (side) => (side === "white" ? "black" : "white");
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (words) => capitalised(words).replace(/[.]?$/, ".");
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (value) => (value == null ? "–" : `${Math.round(value)}%`);
export const withArticle = (noun) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
export const resultText = (result) => result.replaceAll("1/2", "½").replace("*", "");

// PGN writes what it does not know as question marks.
export const known = (value) => (/[^?.\s-]/.test(value ?? "") ? value.replaceAll(".??", "") : "");
export const nameOf = (tags, side) => known(tags[capitalised(side)]) || capitalised(side);
export const titleOf = (tags) => `${nameOf(tags, "white")} – ${nameOf(tags, "black")}`;

export function clockText(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => `${number}`.padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

// `findable` is the share of players who choose a good move. It is no surer than to a tenth.
export function findableText(findable, rating) {
  const tenths = Math.round(10 * findable);
  const many = { 0: "Hardly any", 10: "Nearly all" }[tenths] ?? `${tenths} in 10`;
  return `${many} players rated ${rating} find a good move.`;
}
