import { type Params, place, withParams } from "../state/router.ts";
import { type Query, useQuery } from "./query.ts";
import type { Page } from "./types.ts";

export const PAGE_SIZE = 50;

/** The API path of a list. The view's own parameters are passed on as they are, and win over `defaults`. */
export function useListPath(path: string, defaults: Params): string {
  const { params } = place.use();
  const unset = Object.entries({ limit: PAGE_SIZE, ...defaults }).filter(([name]) => !params.has(name));
  return withParams(path, Object.fromEntries(unset), params);
}

export function useList<Row>(path: string, defaults: Params = { sort: "id:desc" }): Query<Page<Row>> {
  return useQuery<Page<Row>>(useListPath(path, defaults));
}

const CONTROLS = ["page", "limit", "sort", "sort_direction"];

export const filtersOf = (params: URLSearchParams) => [...params].filter(([name]) => !CONTROLS.includes(name));
