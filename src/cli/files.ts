import { readFileSync } from "node:fs";
import { codeOf, Failure, messageOf } from "../config/failure.ts";

const reasons: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EACCES: "permission denied",
  EISDIR: "it is a folder",
};

export function cannotRead(path: string, error: unknown): Failure {
  return new Failure("not_found", `Cannot read ${path}: ${reasons[codeOf(error)] ?? messageOf(error)}.`);
}

/** A file that the user named on the command line. */
export function readNamedFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw cannotRead(path, error);
  }
}
