/** The points of each rule, by code. */
export const shippedWeights: Readonly<Record<string, number>> = { link_numeric_host: 25 };
