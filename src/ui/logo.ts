/** The teeth of a ratchet, as a path in a 16 by 16 box. */
export const LOGO = "M1 14V9l5-3v3l9-7v12z";
