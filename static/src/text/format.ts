const locale = document.documentElement.lang;

const oneDecimal = new Intl.NumberFormat(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const percentage = new Intl.NumberFormat(locale, { style: "percent" });
const plurals = new Intl.PluralRules(locale);
// Dates follow the reader's own region, whatever the page's language.
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const shortDay = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const withSign = new Intl.NumberFormat(locale, { maximumFractionDigits: 0, signDisplay: "exceptZero" });

export const dayAndMonth = (time: string) => shortDay.format(new Date(time));
export const signed = (value: number) => withSign.format(value);
export const decimal = (value: number) => oneDecimal.format(value);
export const percent = (share: number) => percentage.format(share);
export const dateTime = (time: string) => dayAndTime.format(new Date(time));

export function count(amount: number, one: string, other: string): string {
  return `${amount.toLocaleString(locale)} ${plurals.select(amount) === "one" ? one : other}`;
}

/** Rounded down to the unit that matters: "40 s", "6 min", "1 h 5 min". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Minutes and seconds into a lesson: "12:05". */
export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export const joinCode = (code: string) => `${code.slice(0, 4)}-${code.slice(4)}`;

/** Without accents or capitals. */
export const searchable = (words: string) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
