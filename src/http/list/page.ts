import Type, { type Static } from "typebox";
import { closed } from "../shapes.ts";

export const DEFAULT_LIMIT = 25;
export const MAX_LIMIT = 100;

export const Pagination = closed(
  {
    page: Type.Integer({ example: 1 }),
    limit: Type.Integer({ example: DEFAULT_LIMIT }),
    total: Type.Integer({ example: 1 }),
    total_pages: Type.Integer({ example: 1 }),
    has_next: Type.Boolean({ example: false }),
    has_prev: Type.Boolean({ example: false }),
  },
  { title: "Pagination" },
);

export interface Page<Item> {
  readonly data: Item[];
  readonly pagination: Static<typeof Pagination>;
}

export function pageOf<Item>(data: Item[], page: number, limit: number, total: number): Page<Item> {
  const total_pages = Math.ceil(total / limit);
  return { data, pagination: { page, limit, total, total_pages, has_next: page < total_pages, has_prev: page > 1 } };
}
