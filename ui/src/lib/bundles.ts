import type { NamedFile } from "../api/transport";

/** The other parts of a shapefile. */
export const BESIDE = ["shx", "dbf", "prj", "cpg"];

/** A file to read, and those that belong to it. */
export interface Bundle {
  file: NamedFile;
  beside: NamedFile[];
}

export const endingOf = ({ name }: NamedFile) => name.slice(name.lastIndexOf(".") + 1).toLowerCase();
const stemOf = ({ name }: NamedFile) => name.slice(0, name.lastIndexOf(".")).toLowerCase();

/** Gives each .shp its other parts. A part without its .shp stands alone, and so is reported when it is read. */
export function bundles(files: NamedFile[]): Bundle[] {
  const owner = (part: NamedFile) =>
    BESIDE.includes(endingOf(part))
      ? files.find((file) => endingOf(file) === "shp" && stemOf(file) === stemOf(part))
      : undefined;
  return files
    .filter((file) => !owner(file))
    .map((file) => ({ file, beside: files.filter((part) => owner(part) === file) }));
}
