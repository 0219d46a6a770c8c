// Figures and other people's text, as the page shows them.

const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const LONGEST = 600;

export const whole = (number) => (number == null ? "" : WHOLE.format(number));
export const short = (number) => (number == null ? "" : SHORT.format(number));
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hourCycle: "h23" });

export function bytes(number) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, number)) / 10));
  return `${Number((number / 1024 ** power).toPrecision(power === 0 ? 4 : 3))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function duration(seconds) {
  const units = [
    [86_400, "d"],
    [3600, "h"],
    [60, "min"],
  ];
  const [length, unit] = units.find(([each]) => seconds >= 2 * each) ?? [1, "s"];
  return `${Math.floor(seconds / length)} ${unit}`;
}

/** Turns loginsRefused and slow_listener into words. */
export const words = (name) => name.replace(/_|(?=[A-Z])/g, " ").toLowerCase();

/** Shows what would be invisible, or would reorder the text around it, and cuts what is very long. */
export function printable(text) {
  const shown = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
  return shown.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}|[\u200b\u2060\ufeff]/gu,
    (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const attributesOf = ({ attributes }) => (Object.keys(attributes).length > 0 ? JSON.stringify(attributes) : "");

export function bodyOf(message) {
  if (message.body === undefined) {
    return `${bytes(message.bodySize ?? atob(message.bodyBase64).length)} that are not text`;
  }
  return message.bodySize ? `${message.body}… (${bytes(message.bodySize)})` : message.body;
}
