import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The paths of all files below a folder, from that folder and in order. */
export function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) =>
        entry.isDirectory()
          ? filesIn(join(folder, entry.name)).map((file) => join(entry.name, file))
          : entry.name,
      )
      .sort();
  } catch (error) {
    // A running command may remove a folder at any moment.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}
