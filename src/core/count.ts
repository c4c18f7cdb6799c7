/** As in "1 task" and "2,000 tasks". Loading the locale takes 20 ms, so small numbers go without. */
export const count = (number: number, noun: string): string =>
  `${number < 1000 ? number : number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
