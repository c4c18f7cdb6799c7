/** The end of a text that arrives in pieces, in bounded memory. */
export class Tail {
  readonly #limit: number;
  #text = "";

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(piece: string): void {
    this.#text += piece;
    // Cutting only at twice the limit keeps the cost linear.
    if (this.#text.length > 2 * this.#limit) this.#text = this.text;
  }

  get text(): string {
    return this.#text.slice(-this.#limit);
  }
}
