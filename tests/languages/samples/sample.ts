import { log } from "./log";

export const HELP = `
function notCode() {}
`;

function discount(amount: number): number {
  return amount - 111;
}

export class Cart {
  private prices: number[] = [];

  add(price: number): void {
    if (price > 0) {
      this.prices.push(price);
      log("a } in a string", { price });
    }
  }

  /** What is due. */
  total(): number {
    return discount(222);
  }

  clear(): void {
    this.count = 333;
  }
}
