export const operators = ["eq", "ne", "gt", "gte", "lt", "lte", "in", "nin", "contains", "regex"] as const;
export type Operator = (typeof operators)[number];

export interface Filter {
  readonly operator: Operator;
  readonly operand: string;
}

/** A value whose prefix is no operator is literal, as in `subject=Re: hi`. */
export function parseFilter(text: string): Filter {
  const operator = operators.find((each) => text.startsWith(`${each}:`));
  return operator ? { operator, operand: text.slice(operator.length + 1) } : { operator: "eq", operand: text };
}

/** What is wrong with a filter's value. The list engine adds the parameter's name. */
export class BadFilter extends Error {}
