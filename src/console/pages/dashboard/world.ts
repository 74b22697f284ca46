// The outlines of the countries. This module and its data load after the rest of the dashboard.
import { geoNaturalEarth1, geoPath } from "d3-geo";
import { feature } from "topojson-client";
import atlas from "world-atlas/countries-110m.json?raw";

const WIDTH = 960;
const ANTARCTICA = "010";

type Topology = Parameters<typeof feature>[0];
type Collection = Extract<Topology["objects"][string], { type: "GeometryCollection" }>;

const topology: Topology & { objects: { countries: Collection } } = JSON.parse(atlas);
const world = feature(topology, topology.objects.countries);
world.features = world.features.filter(({ id }) => id !== ANTARCTICA);
const draw = geoPath(geoNaturalEarth1().rotate([-11, 0]).fitWidth(WIDTH, world)).digits(1);

export const viewBox = `0 0 ${WIDTH} ${Math.ceil(draw.bounds(world)[1][1])}`;

export const outlines = world.features.map((country) => ({
  // The atlas has ISO 3166's numbers, which a locale turns into its letters.
  code: country.id && new Intl.Locale(`und-${country.id}`).region,
  path: draw(country) ?? "",
}));
