import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { REPOSITORY } from '../harness.js';
import { readPages, type Page } from './pages.js';

/** The anchors that GitHub gives a page's headings. */
function anchorsOf({ prose }: Page): string[] {
  return Array.from(prose.matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

void test("the manual's links lead somewhere", () => {
  const pages = readPages();
  const broken = pages.flatMap(({ path, prose }) =>
    Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g))
      .filter((match) => {
        const target = match[1] === '' ? path : join(dirname(path), match[1]);
        const [anchor, page] = [match.at(2), pages.find((other) => other.path === target)];
        if (anchor !== undefined && page) return !anchorsOf(page).includes(anchor);
        return !existsSync(join(REPOSITORY, target));
      })
      .map(([link]) => `${path}: ${link}`),
  );
  assert.deepEqual(broken, []);
});
