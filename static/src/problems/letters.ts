/** How choices are named, here and by the server. */
export const LETTERS = ["A", "B", "C", "D", "E", "F"];
export const letter = (place: number) => LETTERS[place] ?? "";
