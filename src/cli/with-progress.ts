import { type Progress, startProgress } from "./progress.ts";

/** A progress bar for work that learns its own size only once it has begun. */
export async function withProgress<T>(
  label: string,
  work: (onStart: (total: number) => Progress["advance"]) => Promise<T>,
): Promise<T> {
  let progress: Progress | undefined;
  try {
    return await work((total) => {
      progress = startProgress(label, total);
      return progress.advance;
    });
  } finally {
    progress?.stop();
  }
}
